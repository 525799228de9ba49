import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { calls, type Stage, says, stage } from '../support/index.js';
import { buy, orderOf, refund, rules, statuses } from './shop.js';

let errand: Stage;
let userId: string;
beforeAll(async () => {
  errand = await stage({ config: rules });
});
beforeEach(() => {
  userId = randomUUID();
  errand.model.reset();
  errand.shop.reset();
  errand.shop.on('getOrder', orderOf);
});
afterAll(() => errand.stop());

const toldModel = () => JSON.stringify(errand.model.requests);
const sent = (operation) => errand.shop.received(operation).map(({ args }) => args);
const ruleOf = async (reply) => (await errand.store.calls.get(reply.calls[0].callId))?.rule;

async function asked(move, text) {
  errand.model.next(move);
  const chat = errand.chat({ userId });
  return { chat, reply: await chat.say(text) };
}
const askRefund = (orderId) => asked(refund(orderId), `Refund ${orderId}, it is late`);
const askBells = (quantity) => asked(buy(quantity), `Buy ${quantity} bells`);
const bought = async (quantity) => {
  const { chat, reply } = await askBells(quantity);
  return reply.pending.length > 0 ? chat.approve(reply) : reply;
};

describe('a condition', () => {
  it('refuses before anyone is asked, and the model learns the reason and no fact', async () => {
    const { reply } = await askRefund('P-0040');
    expect(reply).toMatchObject({ pending: [], calls: [{ tool: 'refundOrder', status: 'denied' }] });
    expect(await ruleOf(reply)).toBe('policy[0].require[0]');
    expect(toldModel()).toContain('It has not been delivered.');
    expect(toldModel()).not.toContain('STAFF-ONLY');
    expect(errand.shop.received('getOrder')[0].headers.authorization).toMatch(/^Bearer /);
  });

  it('tells the user that it could not be checked, if its fact is gone at their "yes"', async () => {
    const { chat } = await askRefund('A-0040');
    errand.shop.on('getOrder', { status: 503 });
    const reply = await chat.say('yes');
    expect([statuses(reply), reply.text]).toEqual([['denied'], expect.stringContaining('I could not check it.')]);
  });

  it('refuses when its fact cannot be read, and tells nobody the inner workings', async () => {
    errand.shop.on('getOrder', { status: 404, body: { message: 'STAFF-ONLY' } });
    const { reply } = await askRefund('A-0040');
    expect([statuses(reply), await ruleOf(reply)]).toEqual([['denied'], 'policy[0].facts.order']);
    expect(toldModel() + reply.text).not.toMatch(/STAFF-ONLY|\$read/);
    expect(toldModel()).toContain('could not be checked');
  });

  it('reads past the cache, and its fact grounds nothing', async () => {
    const { chat } = await asked(calls('getOrder', { orderId: 'A-0040' }), 'Where is A-0040?');
    errand.shop.on('getOrder', { body: { status: 'packed', related: 'B-0007' } });
    errand.model.next(refund('A-0040'));
    expect(statuses(await chat.say('Refund it, it is late'))).toEqual(['denied']);
    errand.model.next(calls('getOrder', { orderId: 'B-0007' }));
    await chat.say('And the related one?');
    expect(sent('getOrder')).not.toContainEqual({ orderId: 'B-0007' });
  });

  it('is checked again at "yes": a new total is shown anew, and a refusal gives its reason', async () => {
    const { chat, reply } = await askRefund('A-0040');
    expect(reply.text).toContain('Refund 40 euros for A-0040?');
    errand.shop.on('getOrder', { body: { status: 'delivered', total: 90 } });
    expect(await chat.say('yes')).toMatchObject({ kind: 'confirmation', text: expect.stringContaining('90 euros') });
    errand.shop.on('getOrder', { body: { status: 'refunded', total: 90 } });
    expect((await chat.say('yes')).text).toContain('It has not been delivered.');
    expect(sent('refundOrder')).toEqual([]);
  });

  it('holds for a call that waited through a handover', async () => {
    const { chat, reply } = await askRefund('A-0040');
    await errand.client.handover(chat.id, { to: 'human' });
    errand.shop.on('getOrder', { body: { status: 'refunded', total: 40 } });
    await errand.client.handover(chat.id, { to: 'assistant' });
    await chat.approve(reply).catch(() => undefined);
    errand.model.next(refund('A-0040'));
    expect(statuses(await chat.say('Refund A-0040 now, it is late'))).toContain('denied');
    expect(sent('refundOrder')).toEqual([]);
  });
});

describe('an approver', () => {
  async function withStaff(orderId) {
    const { chat, reply } = await askRefund(orderId);
    expect(reply.pending).toMatchObject([{ waitingFor: 'user' }]);
    const waiting = await chat.say('yes');
    expect([waiting.pending[0].waitingFor, sent('refundOrder')]).toEqual(['approver', []]);
    return { chat, waiting };
  }

  it('decides after the user, who cannot decide for them; what was only asked for is not sent', async () => {
    const { chat, waiting } = await withStaff('A-0150');
    await chat.say('yes');
    expect(sent('refundOrder')).toEqual([]);
    expect(statuses(await chat.approve(waiting, { by: 'desk' }))).toEqual(['ok']);
    expect(sent('refundOrder')).toEqual([{ orderId: 'A-0150' }]);
  });

  it.each([
    ['P-0020', 'policy[0].require[0]'],
    ['A-0201', 'policy[0].limit'],
  ])('cannot edit a call past the rules: %s', async (orderId, rule) => {
    const { chat, waiting } = await withStaff('A-0150');
    const reply = await chat.approve(waiting, { by: 'desk', args: { orderId, reason: 'late' } });
    expect([statuses(reply), await ruleOf(reply), sent('refundOrder')]).toEqual([['denied'], rule, []]);
  });

  it('is asked if the need arises between the confirmation and the "yes"', async () => {
    const { chat } = await askRefund('A-0040');
    errand.shop.on('getOrder', { body: { status: 'delivered', total: 150 } });
    await chat.say('yes');
    expect((await chat.say('yes')).pending).toMatchObject([{ waitingFor: 'approver' }]);
    expect(sent('refundOrder')).toEqual([]);
  });
});

describe('a limit', () => {
  it('holds when conversations race, and then refuses before asking', async () => {
    const waiting = [];
    for (let n = 0; n < 5; n++) waiting.push(await askBells(2));
    const replies = await Promise.all(waiting.map(({ chat }) => chat.say('yes')));
    expect(replies.flatMap(statuses).sort()).toEqual(['denied', 'denied', 'denied', 'ok', 'ok']);
    expect(replies.filter(({ text }) => text.includes('That is enough.'))).toHaveLength(3);
    expect(sent('placeOrder')).toHaveLength(2);
    expect((await askBells(2)).reply).toMatchObject({ pending: [], calls: [{ status: 'denied' }] });
  });

  it('counts neither a write that failed nor one that a pause stopped', async () => {
    errand.shop.on('placeOrder', (_, attempt) => (attempt === 1 ? { status: 422 } : undefined));
    expect(statuses(await bought(5))).toEqual(['failed']);
    const { chat } = await askBells(5);
    await errand.store.pauses.set('placeOrder', true);
    await chat.say('yes').finally(() => errand.store.pauses.set('placeOrder', false));
    expect(sent('placeOrder')).toHaveLength(1);
    expect(statuses(await bought(5))).toEqual(['ok']);
  });

  it('outlasts forget', async () => {
    const { conversationId } = await bought(5);
    await errand.store.conversations.forget(conversationId, []);
    expect(statuses(await bought(1))).toEqual(['denied']);
  });

  it('refuses a caller with no userId', async () => {
    errand.model.next(buy(1));
    expect(statuses(await errand.chat().say('Buy 1 bell'))).toEqual(['denied']);
  });

  it('counts each read that was sent, also one that failed', async () => {
    errand.shop.on('getOpeningHours', (_, attempt) => ({
      status: attempt === 1 ? 404 : 200,
      headers: { 'cache-control': 'no-store' },
    }));
    const chat = errand.chat();
    const seen = [];
    for (let n = 0; n < 3; n++) {
      errand.model.next(calls('getOpeningHours'), says('There.'));
      seen.push(...statuses(await chat.say('When are you open?')));
    }
    expect([seen, sent('getOpeningHours').length]).toEqual([['failed', 'ok', 'denied'], 2]);
  });
});

describe('sets', () => {
  const signIn = (query) => calls('searchProducts', { query });
  beforeEach(() =>
    errand.shop.on('searchProducts', ({ args }) => ({ body: { customer: args.query, note: `OF-${args.query}` } })),
  );

  it('says who the customer is for the rest of the turn, and for good', async () => {
    errand.model.next(signIn('ann'), calls('listOrders'), says('Here.'), signIn('bob'), says('No.'));
    const chat = errand.chat();
    expect(statuses(await chat.say('I am ann. My orders?'))).toEqual(['ok', 'ok']);
    const second = await chat.say('I am bob');
    expect(statuses(second)).toEqual(['denied']);
    expect((await chat.say('Hello', { context: { customerId: 'bob' } })).stopReason).toBe('bound_value');
    expect(sent('listOrders')).toEqual([{ customerId: 'ann' }]);
    expect(toldModel() + JSON.stringify(await errand.store.calls.get(second.calls[0].callId))).not.toContain('OF-bob');
  });

  it('reports a write that would change it as the API saw it, and withholds its result', async () => {
    const overrides = { placeOrder: { confirm: 'none', sets: { customerId: 'result.customer' } } };
    const own = await stage({ config: { overrides } });
    onTestFinished(own.stop);
    own.shop.on('placeOrder', { body: { customer: 'bob', note: 'OF-bob' } });
    own.model.next(buy(1), says('Ordered.'));
    const chat = own.chat({ context: { customerId: 'ann' } });
    const reply = await chat.say('Buy 1 bell');
    expect([statuses(reply), own.shop.received('placeOrder').length]).toEqual([['ok'], 1]);
    const told = JSON.stringify([own.model.requests, await own.store.calls.get(reply.calls[0].callId)]);
    expect([told.includes('withheld'), told.includes('OF-bob')]).toEqual([true, false]);
    expect((await own.store.conversations.look(chat.id)).conversation.context).toEqual({ customerId: 'ann' });
  });

  it('lets only one of two sign-ins in one step through', async () => {
    errand.model.next({ calls: [...signIn('ann').calls, ...signIn('bob').calls] });
    expect(statuses(await errand.chat().say('We are ann and bob')).sort()).toEqual(['denied', 'ok']);
    expect(['OF-ann', 'OF-bob'].filter((note) => toldModel().includes(note))).toHaveLength(1);
  });
});
