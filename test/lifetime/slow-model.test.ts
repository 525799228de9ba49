// A model that takes seconds: a local activity in a turn that Errand's client began, and a regular one for a bare sender.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { SLOW_MS } from '../../activities/steps/pace.js';
import { WORKFLOW_TASK_TIMEOUT_MS, workflowIdOf } from '../../protocol/names.js';
import { calls, eventually, fails, type Stage, says, stage } from '../support/index.js';
import { type BareSender, bareSender, hangsOnRetry, hold } from './support.js';

const slowly = { wait: SLOW_MS + 100 };
const order = calls('getOrder', { orderId: 'A-1001' });
let errand: Stage;
let bare: BareSender;
beforeAll(async () => {
  errand = await stage({ config: { overrides: { placeOrder: { confirm: 'none' } } } });
  bare = await bareSender(errand);
});
afterEach(() => {
  errand.model.reset();
  errand.shop.reset();
});
afterAll(() => errand.stop());

async function slowChat() {
  const chat = errand.chat();
  errand.model.next(says('Hello.', slowly));
  await chat.say('Hello');
  errand.model.reset();
  return chat;
}

async function sayBare({ id }, text) {
  const messageId = randomUUID();
  await bare.signal(id, 'message', { id: messageId, text });
  return bare.replyTo(id, messageId);
}

/** Has `interrupt` happen while the first model call, which proposes a read, is under way. */
async function askInterrupted(chat, nextMove, interrupt) {
  const { wait, release } = hold();
  errand.model.next({ ...order, wait }, nextMove);
  const reply = sayBare(chat, 'Where is A-1001?');
  await eventually(() => errand.model.requests.length === 1);
  await interrupt();
  release();
  return reply;
}

const eventsOf = async ({ id }) => (await bare.workflow(id).fetchHistory()).events;
const regularSteps = async (chat) =>
  (await eventsOf(chat)).flatMap((event) => event.activityTaskScheduledEventAttributes?.activityType.name ?? []);

it("is a local activity for Errand's client, and a regular one for a bare sender", async () => {
  await slowChat();
  const chat = errand.chat();
  errand.model.next({ ...order, ...slowly }, says('Packed.'), says('Bye.'));
  expect(await chat.say('Where is A-1001?')).toMatchObject({ text: 'Packed.', calls: [{ status: 'ok' }] });
  expect(await regularSteps(chat)).toEqual([]);
  expect(await sayBare(chat, 'Bye')).toMatchObject({ text: 'Bye.' });
  expect(await regularSteps(chat)).toEqual(['propose']);
});

it('is asked once, though its call outlasts the workflow task', async () => {
  const chat = await slowChat();
  errand.model.next(says('At last.', { wait: WORKFLOW_TASK_TIMEOUT_MS + 500 }));
  expect(await chat.say('Are you there?')).toMatchObject({ text: 'At last.' });
  expect([errand.model.requests.length, errand.model.abandoned]).toEqual([1, 0]);
});

it('is asked once, though Temporal gives up on the attempt that is asking it', async () => {
  const chat = errand.chat();
  const { wait, release } = hold();
  errand.model.next(fails(500), says('Still here.', { wait }));
  const reply = chat.say('Are you there?');
  await eventually(() => errand.model.requests.length === 2);
  const pending = async () => (await bare.workflow(chat.id).describe()).raw.pendingActivities[0];
  const { activityId, attempt } = await pending();
  const { namespace } = errand.temporal;
  const failure = { message: 'Lost sight of it', applicationFailureInfo: {} };
  const workflowId = workflowIdOf(chat.id);
  await bare.service.respondActivityTaskFailedById({ namespace, workflowId, activityId, failure });
  // The first attempt learns of this from its next heartbeat, and the second has heartbeated by then too.
  await eventually(async () => (await pending()).attempt > attempt && (await pending()).lastHeartbeatTime);
  await sleep(500);
  release();
  expect(await reply).toMatchObject({ text: 'Still here.' });
  expect([errand.model.requests.length, errand.model.abandoned]).toEqual([2, 0]);
});

it.each([
  ['local', () => [says('Lost.', { wait: hold().wait })]],
  ['regular', hangsOnRetry],
])('is hung up on after a bare cancel, as a %s activity', async (_, moves) => {
  const chat = await slowChat();
  errand.model.next(...moves());
  const reply = chat.say('Are you there?');
  await eventually(() => errand.model.requests.length === moves().length);
  await bare.signal(chat.id, 'cancel');
  expect(await reply).toMatchObject({ kind: 'cancelled' });
  await eventually(() => errand.model.abandoned === 1);
});

it('has no write sent that it proposes after a bare cancel', async () => {
  const chat = await slowChat();
  const { wait, release } = hold();
  errand.model.next(calls('placeOrder', { product: 'bell', quantity: 1 }, { wait }));
  const reply = chat.say('Buy 1 bell');
  await eventually(() => errand.model.requests.length === 1);
  await Promise.all([bare.signal(chat.id, 'cancel'), sleep(slowly.wait)]);
  release();
  expect(await reply).toMatchObject({ kind: 'cancelled' });
  expect(errand.shop.received('placeOrder')).toEqual([]);
});

it('has no write sent after a bare cancel that came during a slow read', async () => {
  const chat = await slowChat();
  const { wait, release } = hold();
  errand.shop.on('getOpeningHours', { wait });
  errand.model.next(calls('getOpeningHours', {}), calls('placeOrder', { product: 'bell', quantity: 1 }));
  const reply = chat.say('Buy 1 bell if you are open');
  await eventually(() => errand.shop.received('getOpeningHours').length === 1);
  await Promise.all([bare.signal(chat.id, 'cancel'), sleep(slowly.wait)]);
  release();
  expect(await reply).toMatchObject({ kind: 'cancelled' });
  expect(errand.shop.received('placeOrder')).toEqual([]);
});

it("has no read made that it proposes after a bare sender's cancel", async () => {
  const chat = await slowChat();
  const reply = askInterrupted(chat, says('Still here.'), () => bare.signal(chat.id, 'cancel'));
  expect(await reply).toMatchObject({ kind: 'cancelled' });
  expect(await chat.say('Are you there?')).toMatchObject({ text: 'Still here.' });
  expect(errand.shop.received('getOrder')).toEqual([]);
});

it("hears a bare sender's steering message before its second call", async () => {
  const chat = await slowChat();
  await askInterrupted(chat, says('Packed.'), () => bare.signal(chat.id, 'message', { text: 'Be brief', steer: true }));
  const heard = errand.model.requests.map(({ messages }) => JSON.stringify(messages).includes('Be brief'));
  expect(heard).toEqual([false, true]);
});
