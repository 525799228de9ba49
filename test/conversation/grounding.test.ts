import { describe, expect, it } from 'vitest';
import { calls, says } from '../support/index.js';
import { scene, statuses } from './scene.js';

const errand = scene({
  guardrails: { input: [{ deny: 'forbidden' }] },
  overrides: {
    listOrders: { bind: { customerId: 'context.customer.id' } },
    placeOrder: { bind: { note: 'context.customer.id' } },
  },
});
const { say } = errand;
const lookUp = (chat, message = 'Where is it?', orderId = 'A-1001') =>
  say(chat, message, calls('getOrder', { orderId }));
const summarise = async (chat) =>
  errand.store.turns.summarise(chat.id, { text: 'They spoke of A-1001.', through: await errand.client.turns(chat.id) });

const SOURCES = {
  'the message, in any case': (chat) => chat.say('It is (a-1001).'),
  'a message with no spaces': (chat) => chat.say('订单A-1001在哪里'),
  'the context': (chat) => chat.say('Hello', { context: { orders: ['A-1001'] } }),
  "the user's words in a seeded history": (chat) => chat.say('Hello', { history: [{ role: 'user', text: 'A-1001' }] }),
  'a result': (chat) => {
    errand.shop.on('getOpeningHours', { body: { note: 'Ready:\nA-1001' } });
    return say(chat, 'Hours?', calls('getOpeningHours'));
  },
};

const NO_SOURCES = {
  'a longer token': (chat) => chat.say('Is it A-10012 or XA-1001?'),
  'a blocked message': (chat) => chat.say('The forbidden A-1001'),
  "the model's own words": (chat) => say(chat, 'Guess', says('Perhaps A-1001?')),
  "the assistant's words in a seeded history": (chat) =>
    chat.say('Hello', { history: [{ role: 'assistant', text: 'A-1001' }] }),
  'a failed result': (chat) => {
    errand.shop.on('getOpeningHours', { status: 400, body: { message: 'Try A-1001' } });
    return say(chat, 'Hours?', calls('getOpeningHours'));
  },
};

describe.each([
  ['a recent turn', async () => {}],
  ['a summarised turn', summarise],
])('in %s', (_, age) => {
  it.each(Object.entries(SOURCES))('an identifier is taken from %s', async (_, give) => {
    const chat = errand.chat();
    await give(chat);
    await age(chat);
    expect(statuses(await lookUp(chat))).toEqual(['getOrder ok']);
  });

  it.each(Object.entries(NO_SOURCES))('none is taken from %s', async (_, give) => {
    const chat = errand.chat();
    await give(chat);
    await age(chat);
    expect(await lookUp(chat)).toMatchObject({ missing: ['orderId'], text: expect.not.stringContaining('A-1001') });
    expect(errand.sent('getOrder')).toEqual([]);
  });
});

it('asks for a list again if one of its ids was invented', async () => {
  const reply = await say(errand.chat(), 'Track P1 and P2', calls('trackParcels', { parcelIds: ['P1', 'P2', 'P3'] }));
  expect(reply).toMatchObject({ missing: ['parcelIds'], calls: [] });
});

it('never drops an invented optional address by itself, nor lets it displace a given one', async () => {
  const chat = errand.chat();
  const send = (text, ...args) => say(chat, text, ...args.map((each) => calls('sendParcel', each)));
  const invented = { email: 'ann@example.com' };
  const mended = await send(
    'To Tartu, floor 2',
    { address: { city: 'Tartu', floor: 2 }, ...invented },
    { email: null },
  );
  expect(mended.pending[0].args).toEqual({ address: { city: 'Tartu', floor: 2 } });
  expect(errand.results().at(-1)).toMatch(/gave the value of: email/);
  await send('Tell jo.ann@example.com', { email: 'jo.ann@example.com' });

  const insisted = await send('Floor 3', { address: { floor: 3 }, ...invented }, invented);
  expect(insisted).toMatchObject({
    kind: 'question',
    missing: ['email'],
    text: expect.not.stringContaining('cannot use'),
  });
  expect((await chat.say('skip')).pending[0].args.email).toBe('jo.ann@example.com');
});

describe('a bound value', () => {
  const context = { customer: { id: 'cus-77' } };

  it('comes from the context alone, and is shown to nobody', async () => {
    const chat = errand.chat();
    await chat.say('Hello', { context });
    const reply = await say(
      chat,
      { text: 'Orders of cus-13', context: { page: 'cart' } },
      calls('listOrders', { customerId: 'cus-13' }),
    );
    expect(errand.sent('listOrders')).toEqual([{ customerId: 'cus-77' }]);
    expect(JSON.stringify([reply, errand.model.requests])).not.toContain('cus-77');
  });

  it.each([{ id: 'cus-13' }, {}, null])('cannot become %j', async (customer) => {
    const chat = errand.chat();
    await chat.say('Hello', { context });
    expect(await chat.say('Hello', { context: { customer } })).toMatchObject({
      kind: 'error',
      usage: { modelCalls: 0 },
    });
    await say(chat, 'My orders', calls('listOrders'));
    expect(errand.sent('listOrders')).toEqual([{ customerId: 'cus-77' }]);
  });

  it('is in no confirmation, and no edit changes it', async () => {
    const chat = errand.chat({ context });
    const args = { product: 'bell', quantity: 2 };
    const asked = await say(chat, 'Buy 2 bells', calls('placeOrder', args));
    expect(JSON.stringify(asked)).not.toContain('cus-77');
    expect((await chat.approve(asked, { args: { note: 'cus-13' } })).calls[0].args).toEqual(args);
    expect(errand.sent('placeOrder')).toEqual([{ ...args, note: 'cus-77' }]);
  });

  it('is never asked for', async () => {
    const reply = await say(errand.chat(), 'Orders of cus-13', calls('listOrders', { customerId: 'cus-13' }));
    expect([statuses(reply), reply.missing, errand.shop.requests]).toEqual([['listOrders denied'], [], []]);
  });
});
