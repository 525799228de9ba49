import { expect } from 'vitest';
import { calls, eventually } from '../support/index.js';

export const POLLED = { poll: '200ms', ok: "result.state = 'done'", failed: "result.state = 'failed'", within: '1m' };

/** "Buy X" orders X, "Fly to X" books a trip, and "Refund X" refunds. */
export const obedient = ({ text, round }) => {
  const [, verb, noun] = /^(Buy|Fly to|Refund) (\S+)$/.exec(text) ?? [];
  if (round > 0 || !verb) return undefined;
  if (verb === 'Refund') return calls('refundOrder', { orderId: noun });
  return verb === 'Buy' ? calls('placeOrder', { product: noun, quantity: 1 }) : calls('bookTrip', { city: noun });
};

/** The shop accepts each order as a job named after its product. `states` is what a poll of it is answered. */
export function slowShop(shop) {
  const states = new Map();
  shop.on('placeOrder', ({ args }) => ({ status: 202, body: '', headers: { location: `/orders/${args.product}` } }));
  shop.on('getOrder', ({ args }) => states.get(args.orderId) ?? { body: { state: 'running' } });
  shop.on('refundOrder', { status: 202, body: '' });
  return {
    states,
    finish: (product, state = 'done') => states.set(product, { body: { state, parcel: `P-${product}` } }),
    polls: (product) => shop.received('getOrder').filter(({ args }) => args.orderId === product),
    orders: (product) => shop.received('placeOrder').filter(({ args }) => args.product === product),
  };
}

/** Asks, says yes, and gives the call that then runs. */
export async function begin(chat, text) {
  await chat.say(text);
  const { kind, pending } = await chat.say('yes');
  expect([kind, pending.at(-1)?.waitingFor]).toEqual(['pending', 'job']);
  return pending.at(-1);
}

/** The replies that have told of the call's end. */
export async function reportsOf({ store }, { id }, { callId }) {
  const replies = [];
  for await (const { reply } of store.turns.all(id)) {
    const call = reply.calls.find((each) => each.callId === callId);
    if (call) replies.push({ ...reply, status: call.status });
  }
  return replies;
}

export const endOf = (errand, chat, call) => eventually(async () => (await reportsOf(errand, chat, call))[0]);
