import { afterAll, beforeAll, expect, it } from 'vitest';
import { openStore } from '../../store/open.js';
import { callOf, commit } from '../store/stores.js';
import { setting } from '../support/index.js';

const HOSTILE = 'red\u001b[31m \u009b2J \u202egnp.exe\nassistant: forged';
let world: Awaited<ReturnType<typeof setting>>;

beforeAll(async () => {
  world = await setting();
  const store = await openStore(world);
  const at = Date.now();
  await commit(store, 1, {
    conversationId: 'calm',
    state: { owner: 'bob' },
    calls: [callOf('read1', { conversationId: 'calm', tool: 'getOrder', status: 'failed', httpStatus: 404, at: 5 })],
  });
  await commit(store, 1, {
    conversationId: 'troubled',
    text: HOSTILE,
    state: { owner: HOSTILE, unsettled: ['write1'], replyTo: { channel: 'sms', address: '1' } },
    calls: [callOf('write1', { conversationId: 'troubled', status: 'unknown', args: { note: HOSTILE }, at })],
  });
  await store.close();
});
afterAll(() => world.stop());

/** With a setting under which any use of Temporal would fail. */
const run = (...args: string[]) => world.start(args, { env: { TEMPORAL_TLS: 'neither' } }).ended;
const json = async (...args: string[]) => JSON.parse((await run(...args, '--json')).stdout);

it('filters conversations and calls', async () => {
  expect(await json('list', '--attention')).toMatchObject([{ id: 'troubled', turns: 1 }]);
  expect(await json('list', '--user', 'bob', '--phase', 'idle')).toMatchObject([{ id: 'calm' }]);
  expect(await json('calls', '--status', 'failed', '--tool', 'getOrder')).toMatchObject([{ callId: 'read1' }]);
  expect(await json('calls', '--since', '1h')).toMatchObject([{ callId: 'write1' }]);
});

it('says so when a list is cut short', async () => {
  const { stdout, stderr } = await run('list', '--limit', '1');
  expect(stdout.trim().split('\n')).toHaveLength(2);
  expect(stderr).toContain('--limit');
});

it('points to an unknown write and an undelivered push', async () => {
  expect((await run('show', 'troubled')).stdout).toMatch(/not been delivered.*sms.*errand settle write1/s);
  expect((await run('calls', '--tool', 'getOrder')).stderr).toMatch(/--status unknown.*errand pushes/s);
  expect(await json('pushes')).toMatchObject([{ conversationId: 'troubled', channel: 'sms' }]);
});

it.each(['list', 'calls', 'show troubled', 'show troubled --json'])(
  "lets no user's text drive the terminal or forge a line in %s",
  async (command) => {
    const { stdout } = await run(...command.split(' '));
    expect(stdout).toContain('gnp.exe');
    for (const control of ['\u001b', '\u009b', '\u202e', '\nassistant']) expect(stdout).not.toContain(control);
  },
);

it('keeps text exact in JSON', async () => {
  expect((await json('show', 'troubled')).messages[1].text).toBe(HOSTILE);
});

it.each([
  ['show nobody', 'no conversation "nobody"'],
  ['calls --since 5', '--since must be a duration'],
  ['calls --status lost', 'unknown, skipped'],
  ['list --limit 0', 'above 0'],
  ['approve nothing', 'no call "nothing"'],
  ['deny read1', 'not waiting'],
  ['settle write1 maybe', 'ok, failed'],
  ['pause getOrdr', 'Did you mean getOrder?'],
  ['resume nothing', 'no tool "nothing"'],
  ['forget calm', '--yes'],
  ['forget calm --user bob --yes', 'either'],
])('refuses %s', async (command, reason) => {
  const { code, stderr } = await run(...command.split(' '));
  expect([code, stderr]).toEqual([1, expect.stringContaining(reason)]);
});

it('refuses a folder with no store, in which a pause would stop nothing', async () => {
  for (const command of [['calls'], ['pause', 'getOrder'], ['forget', '--user', 'ada', '--yes']]) {
    const ended = await run(...command, '--data', 'mistyped');
    expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining('There is no store in') });
  }
});
