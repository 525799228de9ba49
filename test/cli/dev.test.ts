// `errand dev` with a Temporal server of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { isListening } from '../../cli/ports.js';
import { requester } from '../support/chat.js';
import { calls, eventually, launch, makeFolder, ROOT, setting, testTemporal } from '../support/index.js';

async function ready(dev) {
  const [, url, temporal, ui] = await dev.printed(/Chat and API +(\S+)\s+Temporal +(\S+), with its UI at (\S+)/);
  const say = async (text) => (await requester(url)('/v1/conversations/kept/messages', { text })).json();
  return { ...dev, temporal, ui, say };
}

it('continues a conversation after a kill, and finishes a write before it stops', async () => {
  const { start, run, model, shop, stop } = await setting({ env: { TEMPORAL_ADDRESS: undefined } });
  onTestFinished(stop);
  const startDev = () => ready(start(['dev', '--port', '0']));
  model.when('refund', calls('refundOrder'));

  const first = await startDev();
  expect((await fetch(first.ui)).ok).toBe(true);
  expect((await first.say('I want a refund')).missing).toEqual(['orderId']);
  expect((await run('dev', '--port', '0')).stderr).toContain(`(process ${first.pid}) already uses`);
  await first.kill('SIGKILL');
  await eventually(async () => !(await isListening(first.temporal)));

  const second = await startDev();
  expect((await second.say('A-1001')).kind).toBe('confirmation');
  shop.on('refundOrder', { wait: 1000 });
  second.say('yes').catch(() => {});
  await eventually(() => shop.received('refundOrder').length > 0);
  expect((await second.kill('SIGINT')).code).toBe(0);
  expect(await isListening(second.temporal)).toBe(false);
  expect(JSON.parse((await run('calls', '--json')).stdout)).toMatchObject([{ tool: 'refundOrder', status: 'ok' }]);
}, 120_000);

it('gives a working conversation in the terminal, straight after init', async () => {
  await testTemporal();
  const { dir: cwd, remove } = makeFolder();
  await launch(['init'], { cwd }).ended;
  const dev = launch(['dev', '--port', '0'], { cwd });
  onTestFinished(() => dev.kill('SIGTERM').then(remove));
  await ready(dev);

  const { stdout } = await launch(['chat'], { cwd, input: 'Add a note\r\nBuy milk\r\n\r\nyes\r\nList my notes' }).ended;
  expect(stdout).toMatch(/you> yes\nerrand> Noted: Buy milk\nyou> List my notes\nerrand> Your notes: Buy milk/);
});

it('stops when only npm is told to', async () => {
  const { dataDir, env, stop } = await setting();
  onTestFinished(stop);
  const npm = spawn('npm', ['start', '--', '--port', '0', '--data', dataDir], {
    cwd: ROOT,
    env: { ...process.env, ...env },
  });
  let printed = '';
  npm.stdout.on('data', (text) => (printed += text));
  const [, address] = await eventually(() => /Chat and API +http:..(\S+)/.exec(printed));

  npm.kill('SIGTERM');
  await once(npm, 'close');
  expect(await isListening(address)).toBe(false);
});

it('starts a failing Temporal again, and then gives the cause instead of its stack', async () => {
  const { dir, write, start, stop } = await setting({ env: { TEMPORAL_ADDRESS: undefined } });
  onTestFinished(stop);
  const crash = '#!/bin/sh\necho >> starts\necho "panic: address already in use" >&2\necho "main.go:18" >&2\nexit 2\n';
  chmodSync(write('bin/temporal', crash), 0o755);

  const ended = await start(['dev', '--port', '0'], { env: { PATH: join(dir, 'bin') } }).ended;
  expect(ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/stopped. panic: address already in use\n$/) });
  expect(readFileSync(join(dir, 'starts'), 'utf8')).toBe('\n\n\n');
});
