// A policy on the test shop, for tests of whole conversations.
import { calls } from '../support/index.js';
import { ORDER } from './engine.js';

export const rules = {
  overrides: {
    searchProducts: { sets: { customerId: 'result.customer' } },
    listOrders: { bind: { customerId: 'context.customerId' } },
    refundOrder: {
      ask: { reason: { type: 'string', enum: ['damaged', 'late'] } },
      confirmation: 'Refund {{ facts.order.total }} euros for {{ args.orderId }}?',
    },
  },
  policy: [
    {
      tools: ['refundOrder'],
      facts: { order: ORDER },
      require: [{ that: "facts.order.status = 'delivered'", else: 'It has not been delivered.' }],
      approver: 'facts.order.total > 100',
      limit: { sum: 'facts.order.total', max: 200, per: 'user', every: '30d', else: 'No more refunds this month.' },
    },
    { tools: ['placeOrder'], limit: { sum: 'args.quantity', max: 5, per: 'user', else: 'That is enough.' } },
    { tools: ['getOpeningHours'], limit: { max: 2, per: 'conversation', else: 'You have asked enough.' } },
  ],
};

/** Order `A-0040` has a total of 40. One that begins with `P` is still being packed. */
export const orderOf = ({ args: { orderId } }) => ({
  body: {
    total: Number(orderId.slice(2)),
    status: orderId[0] === 'P' ? 'packed' : 'delivered',
    note: 'STAFF-ONLY Z-9999',
  },
});

export const refund = (orderId) => calls('refundOrder', { orderId, reason: 'late' });
export const buy = (quantity) => calls('placeOrder', { product: 'bell', quantity });
export const statuses = (reply) => reply.calls.map(({ status }) => status);
