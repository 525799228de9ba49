import { userInfo } from 'node:os';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openTemporal } from '../../client/workflows.js';
import { workflowIdOf } from '../../protocol/names.js';
import { filesHold } from '../store/stores.js';
import { calls, eventually, type Stage, says, stage } from '../support/index.js';
import { succeed, waitingRefund } from './support.js';

let errand: Stage;
let temporal: Awaited<ReturnType<typeof openTemporal>>;

beforeAll(async () => {
  errand = await stage({ config: { overrides: { refundOrder: { confirm: 'approver' } } } });
  temporal = await openTemporal(errand.temporal);
  errand.owned({ stop: () => temporal.connection.close() });
});
afterAll(() => errand.stop());

const refunds = (orderId: string) => errand.shop.received('refundOrder').filter(({ args }) => args.orderId === orderId);

it("approves in the operator's name, and never in the owner's", async () => {
  const { callId } = await waitingRefund(errand, 'A-1001');
  expect((await errand.run('approve', callId, '--by', 'ann')).stderr).toContain('other than the owner');
  expect(await succeed(errand, 'approve', callId)).toContain('refundOrder: ok');
  expect(refunds('A-1001')).toHaveLength(1);
  expect(await errand.store.calls.get(callId)).toMatchObject({ status: 'ok', by: userInfo().username });
});

it('denies a call, and cancels a conversation', async () => {
  const denied = await waitingRefund(errand, 'A-1002');
  const reply = JSON.parse(
    await succeed(errand, 'deny', denied.callId, '--by', 'eve', '--reason', 'Too late', '--json'),
  );
  expect(reply.calls).toMatchObject([{ status: 'denied' }]);

  const { chat } = await waitingRefund(errand, 'A-1003');
  await succeed(errand, 'cancel', chat.id);
  expect(await chat.state()).toMatchObject({ phase: 'idle', pending: [] });
  expect([...refunds('A-1002'), ...refunds('A-1003')]).toEqual([]);
});

it('settles an unknown write once, and tells the user', async () => {
  errand.shop.on('placeOrder', { status: 500 });
  errand.model.when('bell', calls('placeOrder', { product: 'bell', quantity: 1 }));
  const chat = errand.chat();
  const [{ callId }] = (await chat.approve(await chat.say('Buy 1 bell'))).calls;
  expect(await succeed(errand, 'calls', '--status', 'unknown')).toContain(callId);

  const { text } = JSON.parse(await succeed(errand, 'settle', callId, 'ok', '--json'));
  expect((await chat.transcript()).at(-1)?.text).toBe(text);
  expect(await succeed(errand, 'calls', '--status', 'unknown')).toBe('');
  expect((await errand.run('settle', callId, 'failed')).code).toBe(1);
});

it('pauses and resumes a tool on a running worker', async () => {
  errand.model.when('open', calls('getOpeningHours'), says('Here you are.'));
  await succeed(errand, 'pause', 'getOpeningHours');
  await errand.chat().say('When are you open?');
  expect(errand.shop.received('getOpeningHours')).toHaveLength(0);
  await succeed(errand, 'resume', 'getOpeningHours');
  await errand.chat().say('When are you open?');
  expect(errand.shop.received('getOpeningHours')).toHaveLength(1);
});

const historyIsGone = (id: string, runId?: string) =>
  eventually(() =>
    temporal
      .getHandle(workflowIdOf(id), runId)
      .describe()
      .then(
        () => false,
        ({ name }) => name === 'WorkflowNotFoundError',
      ),
  );

it('forgets every run of a conversation, whatever its id, and lets the id begin again', async () => {
  const chat = errand.chat({ userId: 'ann' }, `o'brien\\ "1"`);
  await chat.say('My bicycle is called Marigold');
  const { runId } = await temporal.getHandle(workflowIdOf(chat.id)).describe();
  await temporal.getHandle(workflowIdOf(chat.id)).terminate();
  await chat.say('Marigold is green');

  await succeed(errand, 'forget', chat.id, '--yes');
  expect(filesHold(errand.dataDir, 'Marigold')).toBe(false);
  await Promise.all([historyIsGone(chat.id), historyIsGone(chat.id, runId)]);
  expect((await errand.run('forget', chat.id, '--yes')).stderr).toContain('no conversation');

  await chat.say('Hello', { userId: 'someone else' });
  expect(await chat.transcript()).toHaveLength(2);
});

it("forgets a user's conversations and memory, even in the middle of a turn", async () => {
  const [done, busy, other] = ['zed', 'zed', 'yan'].map((userId) => errand.chat({ userId }));
  await Promise.all([done, busy, other].map((chat) => chat.say('Hello')));
  await errand.store.memory.add('zed', { text: 'Rides a Penny-farthing', conversationId: other.id });
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  errand.shop.on('searchProducts', { wait: held, body: ['Penny-farthing'] });
  errand.model.when('Penny', calls('searchProducts', { query: 'Penny-farthing' }), says('A Penny-farthing.'));
  const turn = busy.say('Find a Penny-farthing').catch((error) => error);
  await eventually(() => errand.shop.received('searchProducts').length > 0);

  expect(await succeed(errand, 'forget', '--user', 'zed', '--yes')).toContain('2 conversations');
  release();
  expect(await turn).toMatchObject({ code: 'not_found' });
  await Promise.all([historyIsGone(done.id), historyIsGone(busy.id), errand.restartWorker()]);
  expect(filesHold(errand.dataDir, 'Penny')).toBe(false);
  expect(await busy.state()).toBeUndefined();
  expect(await other.transcript()).toHaveLength(2);
});
