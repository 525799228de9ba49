// The built program's commands and metrics, with two assistants.

import { afterAll, beforeAll, expect, it } from 'vitest';
import { registry } from '../../support/metrics.js';
import { calls, type Stage, stage } from '../support/index.js';

let errand: Stage;
const json = async (...args) => JSON.parse((await errand.run(...args, '--json')).stdout);

beforeAll(async () => {
  errand = await stage({
    config: ({ shop }) => ({
      memory: true,
      assistants: {
        north: { tools: [{ openapi: './shop.json', baseUrl: shop.url, prefix: 'n_', include: ['getOrder'] }] },
      },
    }),
  });
  const order = { orderId: 'A-1001' };
  for (const [id, assistant, tool] of [
    ['top', undefined, 'getOrder'],
    ['ski', 'north', 'n_getOrder'],
  ]) {
    errand.model.when('Where', calls(tool, order));
    await errand.chat({ assistant, userId: 'ann' }, id).say('Where is A-1001?');
    await errand.store.scopedTo(assistant ?? 'errand').memory.add('ann', { text: `Asked ${id}.`, conversationId: id });
  }
});
afterAll(() => errand.stop());

it("lists and shows whose each is, and one assistant's alone", async () => {
  expect((await errand.run('list')).stdout).toMatch(/ASSISTANT\nski .* north\ntop .* errand\n/);
  expect(await json('list', '--assistant', 'errand')).toMatchObject([{ id: 'top' }]);
  expect(await json('calls', '--assistant', 'north')).toMatchObject([{ tool: 'n_getOrder', assistant: 'north' }]);
  expect((await errand.run('show', 'ski')).stdout).toContain('Assistant: north');
  expect(await json('tools', '--assistant', 'north')).toMatchObject([{ name: 'n_getOrder' }]);
  expect((await errand.run('tools', '--assistant', 'west')).stderr).toContain('There is no assistant "west"');
});

it('labels metrics', async () => {
  const metrics = await registry.metrics();
  expect(metrics).toContain('errand_turns_total{kind="answer"} 1');
  expect(metrics).toContain('errand_turns_total{kind="answer",assistant="north"} 1');
  expect(metrics).toContain('errand_call_seconds_count{tool="n_getOrder",assistant="north"} 1');
});

it('pauses and resumes for the top level, for one, or for all', async () => {
  const paused = async () => (await errand.store.pauses.ofEveryAssistant()).map(({ assistant }) => assistant);
  expect((await errand.run('pause', 'getOrder')).stderr).toContain('for the top level alone');
  expect((await errand.run('pause', 'getOrder', '--assistant', 'north')).stderr).toContain('There is no tool');
  expect(await paused()).toEqual(['errand']);
  await errand.run('pause', 'getOrder', '--all');
  expect((await errand.run('resume', 'getOrder')).stderr).toContain('It stays paused for: north.');
  expect((await errand.run('calls')).stderr).toContain('Paused: getOrder for north');
  await errand.run('resume', 'getOrder', '--assistant', 'north');
  expect(await paused()).toEqual([]);
});

it('examines each assistant', async () => {
  expect((await errand.run('doctor')).stdout).toMatch(
    /Assistant errand\nok +Tools.*\nok +Model.*\n\nAssistant north\nok +Tools +reads: 1,/,
  );
});

it('replays an export with its own assistant', async () => {
  const exported = JSON.parse((await errand.run('export', '--assistant', 'north')).stdout);
  expect(exported).toMatchObject({ id: 'ski', assistant: 'north' });
  const turns = exported.turns.map(({ assistant, ...turn }) => turn);
  const scripts = ['north', undefined, 'west'].map((assistant) => JSON.stringify({ assistant, turns }));
  errand.write('three.jsonl', scripts.join('\n'));
  const { stdout } = await errand.run('replay', 'three.jsonl');
  expect(stdout).toMatch(/2 differ/);
  expect(stdout).toContain('no assistant "west"');
});

it('chats with one', async () => {
  await errand.start(['chat', 'talk', '--assistant', 'north'], { input: 'Hello\n' }).ended;
  expect(await errand.client.assistant('talk')).toBe('north');
});

it('forgets a user with one assistant, or with all', async () => {
  const notes = () => Promise.all(['errand', 'north'].map((name) => errand.store.scopedTo(name).memory.of('ann', 9)));
  await errand.run('forget', '--user', 'ann', '--assistant', 'errand', '--yes');
  expect(await notes()).toEqual([[], ['Asked ski.']]);
  expect(await json('list', '--user', 'ann')).toMatchObject([{ id: 'ski' }]);
  await errand.run('forget', '--user', 'ann', '--yes');
  expect([await notes(), await json('list', '--user', 'ann')]).toEqual([[[], []], []]);
});
