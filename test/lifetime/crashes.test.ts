import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { calls, eventually, type Launched, says, stageApart } from '../support/index.js';
import { type BareSender, bareSender, hangsOnRetry, heldOrder, hold } from './support.js';

let errand: Awaited<ReturnType<typeof stageApart>>;
let bare: BareSender;
let worker: Launched;
beforeAll(async () => {
  errand = await stageApart();
  bare = await bareSender(errand);
  worker = errand.worker;
});
afterEach(() => errand.model.reset());
afterAll(() => errand.stop());

async function crash() {
  await worker.kill('SIGKILL');
  worker = await errand.startWorker();
}

it('finishes a turn after kill -9, and pays for no finished step again', async () => {
  errand.model.next(calls('getOrder', { orderId: 'A-1001' }), says('Lost.', { wait: hold().wait }), says('Packed.'));
  const reply = errand.chat().say('Where is A-1001?');
  await eventually(() => errand.model.requests.length === 2);
  await crash();
  expect(await reply).toMatchObject({ text: 'Packed.', calls: [{ status: 'ok' }] });
  expect([errand.model.requests.length, errand.shop.received('getOrder').length]).toEqual([3, 1]);
});

it("takes a killed worker's text back before the next worker streams its own", async () => {
  const chat = errand.chat();
  const events = () => errand.store.events.read(chat.id, { after: 0, limit: 100 });
  errand.model.next(says('Lost for good.', { pace: 60_000 }), says('Here it is.', { pace: 100 }));
  const reply = chat.say('Hello');
  await eventually(async () => (await events()).some(({ type }) => type === 'delta'));
  await crash();
  await reply;
  const told = (await events()).map(({ type, data }) => (type === 'delta' ? data.text : `<${type}>`));
  expect(told.join('')).toBe('<message>Lost <reset>Here it is.<reply>');
});

it('calls a write unknown after kill -9, and does not send it again', async () => {
  const order = heldOrder(errand, 'bell');
  const chat = errand.chat();
  const approved = chat.approve(await chat.say('Buy a bell'));
  await order.arrived();
  await crash();
  expect((await approved).calls).toMatchObject([{ status: 'unknown' }]);
  expect(order.received()).toHaveLength(1);
});

it('lets an operator settle a write whose worker was killed and whose run was terminated', async () => {
  const order = heldOrder(errand, 'pump');
  const chat = errand.chat();
  const [{ callId }] = (await chat.say('Buy a pump')).pending;
  await errand.client.post(chat.id, 'yes');
  await order.arrived();
  await bare.workflow(chat.id).terminate();
  await crash();
  await eventually(async () => (await errand.run('calls', '--status', 'unknown')).stdout.includes(callId));

  const settled = await errand.client.settle(chat.id, { callId, status: 'ok' });
  expect(settled).toMatchObject({ calls: [{ callId, status: 'ok' }], pending: [] });
  expect(await errand.store.calls.get(callId)).toMatchObject({ status: 'ok' });
  expect((await errand.store.conversations.look(chat.id)).conversation?.unsettled).toEqual([]);
});

it('lets a claimed write finish after SIGTERM, while a model call is left to the next worker', async () => {
  const order = heldOrder(errand, 'lamp');
  const chat = errand.chat();
  const approved = chat.approve(await chat.say('Buy a lamp'));
  await order.arrived();
  errand.model.next(...hangsOnRetry());
  const greeted = errand.chat().say('Hello');
  await eventually(() => errand.model.requests.length === 3);

  const ended = worker.kill('SIGTERM');
  // The grace period is over once the model call has been given up.
  await eventually(() => errand.model.abandoned > 0);
  order.release();
  expect((await ended).code).toBe(0);
  worker = await errand.startWorker();
  expect((await approved).calls).toMatchObject([{ status: 'ok' }]);
  expect([(await greeted).kind, order.received().length]).toEqual(['answer', 1]);
});
