import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { describeRun } from '../../client/runs.js';
import { temporalSettings } from '../../client/temporal.js';
import { openTemporal } from '../../client/workflows.js';
import { launchChromium } from '../page/browser.js';
import { calls, eventually, launch, makeFolder, ROOT, says } from '../support/index.js';
import { idle, LIVE, linesOf } from './support.js';

const tracking = (id: string, call = { tool: 'getOrder', args: { orderId: 'A-1001' } }) => ({
  id,
  turns: [{ text: `Where is A-1001? (${id})`, expect: { kind: 'answer', calls: [call] } }],
});
const greetings = (count: number) =>
  Array.from({ length: count }, (_, n) => ({
    id: `c${n}`,
    turns: [{ text: `Hello ${n}`, expect: { kind: 'answer' } }],
  }));

it("passes the workshop's regression tests on a Temporal of its own, and leaves no file", async () => {
  await idle();
  const { dir, remove } = makeFolder({});
  onTestFinished(remove);
  const example = (name: string) => join(ROOT, 'examples/workshop', name);
  const args = ['replay', example('regression.jsonl'), '--config', example('errand.js')];
  const { code, stdout } = await launch(args, { cwd: dir }).ended;
  expect(stdout).toContain('6 conversations: 6 the same, 0 different.');
  expect(code).toBe(0);
  expect(readdirSync(join(dir, '.errand/replay'))).toEqual([]);
});

it('asks no model by default, and says so', async () => {
  const { replay, model } = await idle();
  const result = await replay([{ turns: [{ text: 'Hello', expect: { calls: [] } }] }]);
  expect(result).toMatchObject({ code: 1, kinds: [{ kind: 'not recorded' }], notes: [{ note: 'model' }] });
  expect(model.requests).toEqual([]);
});

it('sends live reads, and never a write', async () => {
  const { replay, model, shop } = await idle({
    config: { overrides: { closeAccount: { confirm: 'none', idempotent: true } } },
  });
  model.when('A-1001', calls('getOrder', { orderId: 'A-1001' }));
  model.when('bells', calls('placeOrder', { product: 'bell', quantity: 2 }));
  model.when('Close', calls('closeAccount'));
  const skipped = (tool: string) => ({ calls: [{ tool, status: 'skipped' }] });
  const turns = [
    { text: 'Buy 2 bells', expect: { kind: 'confirmation' } },
    { signal: 'decision', decision: 'approve', expect: skipped('placeOrder') },
    { text: 'Close it', expect: skipped('closeAccount') },
    { signal: 'decision', decision: 'approve' },
  ];
  const { differences } = await replay([tracking('read'), { id: 'writes', turns }], ...LIVE);
  expect(differences).toMatchObject([{ id: 'writes', turn: 4, kind: 'refused' }]);
  expect(shop.requests.map(({ operation }) => operation)).toEqual(['getOrder']);
});

it("groups differences, allows a tolerance, and writes reports in which users' text stays text", async () => {
  const { run, write, model, dir } = await idle();
  model.when('A-1001', calls('getOrder', { orderId: 'A-1001' }));
  const hostile = '</q><img src=x onerror=alert(1)>"&\u001b[2J';
  const other = { tool: 'getOrder', args: { orderId: 'B-2002' } };
  write(
    'batch.jsonl',
    linesOf([
      tracking('tool', { ...other, tool: 'listOrders' }),
      tracking(hostile, other),
      tracking('args', other),
      tracking('same'),
    ]),
  );

  const { code, stdout } = await run(
    'replay',
    'batch.jsonl',
    ...LIVE,
    '--max-diff',
    '74%',
    '--report',
    'out/r.html',
    '--junit',
    'j.xml',
  );
  expect(code).toBe(1);
  expect(stdout).toMatch(/^other arguments: 2 turns\n[\s\S]*B-2002[\s\S]*\nother tool: 1 turn\n/);
  expect(stdout).not.toContain('\u001b');
  expect((await run('replay', 'batch.jsonl', ...LIVE, '--max-diff', '75%')).code).toBe(0);

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(dir, 'out/r.html')).href);
  expect(await page.locator('img, script, link').count()).toBe(0);
  expect(await page.locator('details[open] h3').first().innerText()).toContain('</q><img src=x onerror=alert(1)>"&');
  expect(await page.locator('details[open] .changed').first().innerText()).toContain('B-2002');
  const xml = JSON.stringify(readFileSync(join(dir, 'j.xml'), 'utf8'));
  const count = (selector: string) =>
    page.evaluate(`new DOMParser().parseFromString(${xml}, 'text/xml').querySelectorAll('${selector}').length`);
  expect(await Promise.all(['testcase', 'failure', 'parsererror'].map(count))).toEqual([4, 3, 0]);
});

it.each(['SIGINT', 'SIGKILL'] as const)('repeats no finished conversation after a %s', async (signal) => {
  const { replay, start, write, model, dataDir } = await idle();
  const options = ['--model', 'live', '--concurrency', '1'];
  model.next(says('Hi.'), says('Hi.'), says('Hi.', { wait: new Promise(() => {}) }));
  write('batch.jsonl', linesOf(greetings(4)));
  const first = start(['replay', 'batch.jsonl', ...options]);
  await eventually(() => model.requests.length === 3);
  await first.kill(signal);

  expect(await replay(greetings(4), ...options, '--resume')).toMatchObject({ code: 0, same: 4 });
  expect(model.requests.slice(3).map(({ messages }) => messages.at(-1).content.split('\n')[0])).toEqual([
    'Hello 2',
    'Hello 3',
  ]);
  expect(readdirSync(join(dataDir, 'replay'))).toEqual([]);
});

it('stops at its budget, and carries on from there', async () => {
  const { replay, model } = await idle({ config: { model: { price: { input: 1e6, output: 1e6 } } } });
  const options = ['--model', 'live', '--concurrency', '1'];
  expect(await replay(greetings(3), ...options, '--budget-usd', '0.5')).toMatchObject({
    code: 1,
    same: 1,
    unfinished: 2,
  });
  expect(await replay(greetings(3), ...options, '--resume')).toMatchObject({ code: 0, same: 3 });
  expect(model.requests).toHaveLength(3);
});

it('continues as new, and leaves no conversation on a shared Temporal', async () => {
  const { replay, env } = await idle();
  const client = await openTemporal(temporalSettings(env));
  onTestFinished(() => client.connection.close());
  const notices = Array.from({ length: 201 }, () => ({
    turns: [{ signal: 'notify', userId: 'ann', text: 'Hi', expect: { text: 'Hi' } }],
  }));
  expect(await replay(notices)).toMatchObject({ code: 0, same: 201 });
  // No other test's batch is this long.
  const query = "WorkflowType = 'replayBatch' AND ExecutionStatus = 'ContinuedAsNew'";
  const { workflowId } = await eventually(
    async () => (await client.list({ query })[Symbol.asyncIterator]().next()).value,
  );
  // Each is asked for by id, since Temporal's lists can keep the name of a run that was deleted as it closed.
  for (const number of notices.keys())
    await eventually(async () => !(await describeRun(client, `${workflowId}-${number}`)));
}, 90_000);

it.each([
  [['missing.jsonl'], 'Cannot read missing.jsonl'],
  [['batch.jsonl', '--model', 'real'], 'recorded, live'],
  [['batch.jsonl', '--max-diff', '0.02'], 'such as 2%'],
  [['batch.jsonl', '--model', 'live', '--budget-usd', '1'], 'needs the price'],
  [['batch.jsonl', '--report', 'batch.jsonl'], 'would overwrite'],
])('ends with 2 for %j', async (args, message) => {
  const { run } = await idle({ files: { 'batch.jsonl': linesOf(greetings(1)) } });
  expect(await run('replay', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
