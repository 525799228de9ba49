// Once a worker has seen a model be slow, each model call is a regular activity, in every conversation.

import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { SLOW_MS } from '../../activities/steps/pace.js';
import { calls, eventually, fails, type Stage, says, stage } from '../support/index.js';
import { type BareSender, bareSender, hold } from './support.js';

const slowly = { wait: SLOW_MS + 100 };
const order = calls('getOrder', { orderId: 'A-1001' });
let errand: Stage;
let bare: BareSender;
beforeAll(async () => {
  errand = await stage();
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

/** Has `interrupt` happen while the first model call, which proposes a read, is under way. */
async function askInterrupted(chat, nextMove, interrupt) {
  const { wait, release } = hold();
  errand.model.next({ ...order, wait }, nextMove);
  const reply = chat.say('Where is A-1001?');
  await eventually(() => errand.model.requests.length === 1);
  await interrupt();
  release();
  return reply;
}

it("makes each model call a regular activity, from another conversation's first turn", async () => {
  await slowChat();
  const chat = errand.chat();
  errand.model.next(order, says('Packed.'));
  expect(await chat.say('Where is A-1001?')).toMatchObject({ text: 'Packed.', calls: [{ status: 'ok' }] });
  const { events } = await bare.workflow(chat.id).fetchHistory();
  const regular = events.flatMap((event) => event.activityTaskScheduledEventAttributes?.activityType.name ?? []);
  expect(regular).toEqual(['propose', 'propose']);
});

it('tries a first model call again that failed', async () => {
  const chat = await slowChat();
  errand.model.next(fails(500), says('Still here.'));
  expect(await chat.say('Are you there?')).toMatchObject({ kind: 'answer', text: 'Still here.' });
});

it('makes no call that the first model call proposes after a bare cancel', async () => {
  const chat = await slowChat();
  const reply = askInterrupted(chat, says('Still here.'), () => bare.signal(chat.id, 'cancel'));
  expect(await reply).toMatchObject({ kind: 'cancelled' });
  expect(await chat.say('Are you there?')).toMatchObject({ text: 'Still here.' });
  expect(errand.shop.received('getOrder')).toEqual([]);
});

it('lets a bare steering message join before the second model call', async () => {
  const chat = await slowChat();
  const reply = askInterrupted(chat, says('Packed.'), () =>
    bare.signal(chat.id, 'message', { text: 'Be brief', steer: true }),
  );
  await reply;
  expect(errand.model.requests.map(({ messages }) => JSON.stringify(messages).includes('Be brief'))).toEqual([
    false,
    true,
  ]);
});
