import { describe, expect, it } from 'vitest';
import { calls, eventually, says } from '../support/index.js';
import { latch, scene, several, statuses } from './scene.js';

const errand = scene();
const { say } = errand;
const collected = async (chat) => (await chat.state()).tasks.map(({ collectedParams }) => collectedParams);

describe('repair', () => {
  it('replaces a value, clears it with null, and takes 0, false and "" as values', async () => {
    const chat = errand.chat();
    await say(chat, 'Search', calls('searchProducts', { maxPrice: 9, inStock: true }));
    await say(chat, 'Any price, sold out too', calls('searchProducts', { maxPrice: null, inStock: false }));
    expect(await collected(chat)).toEqual([{ inStock: false }]);
    const reply = await say(chat, 'Anything free', calls('searchProducts', { maxPrice: 0, query: '' }));
    expect(reply.calls[0].args).toEqual({ inStock: false, maxPrice: 0, query: '' });
  });

  it.each([
    ['a value', { maxPrice: 9 }, { query: 'bell', maxPrice: 9 }],
    ['null', { maxPrice: null }, { query: 'bell' }],
    ['nothing new', { query: 'bell' }, { query: 'bell' }],
  ])('asks on for a refused optional value when another is answered, until it gets %s', async (_, last, args) => {
    const chat = errand.chat();
    await say(chat, 'Search, but cheap', calls('searchProducts', { maxPrice: 'cheap' }));
    const reply = await say(chat, 'For a bell', calls('searchProducts', { query: 'bell' }));
    expect(reply).toMatchObject({ kind: 'question', missing: ['maxPrice'], calls: [] });
    expect((await say(chat, 'Up to 9, or any', calls('searchProducts', last))).calls[0].args).toEqual(args);
  });

  it('gives a shared answer to a task that also has a refused value', async () => {
    const chat = errand.chat();
    const both = several(['searchProducts', { inStock: true }], ['searchProducts', { maxPrice: 'cheap' }]);
    await say(chat, 'Search what is in stock, and what is cheap', both);
    const reply = await say(chat, 'A bell', calls('searchProducts', { query: 'bell', inStock: true }), says('Found.'));
    expect(reply).toMatchObject({ missing: ['maxPrice'], calls: [{ args: { query: 'bell', inStock: true } }] });
    expect(await collected(chat)).toEqual([{ query: 'bell' }]);
  });

  it('explains an invalid value, and keeps the good one before it', async () => {
    const chat = errand.chat();
    await say(chat, 'Quote express', calls('quoteDelivery', { speed: 'express' }));
    const reply = await say(
      chat,
      'By rocket on 2031-03-05',
      calls('quoteDelivery', { speed: 'rocket', day: '2031-03-05' }),
    );
    expect(reply).toMatchObject({ kind: 'question', missing: ['speed'], calls: [] });
    expect(reply.text).toMatch(/cannot use that value.*standard.*express/);
    expect(await collected(chat)).toEqual([{ speed: 'express', day: '2031-03-05' }]);
    expect((await say(chat, 'As it was, then', calls('quoteDelivery'))).calls[0].args.speed).toBe('express');
  });

  it('collects, corrects and clears nested values one by one', async () => {
    const chat = errand.chat();
    const asked = await say(chat, 'Send it to Tartu', calls('sendParcel', { address: { city: 'Tartu', floor: -2 } }));
    expect(asked.missing).toEqual(['address.floor']);
    expect((await chat.say('0')).pending[0].args).toEqual({ address: { city: 'Tartu', floor: 0 } });
    const cleared = await say(chat, 'Not Tartu', calls('sendParcel', { address: { city: null } }));
    expect(cleared).toMatchObject({ kind: 'question', missing: ['address.city'], pending: [] });
    expect(await collected(chat)).toEqual([{ address: { floor: 0 } }]);
  });

  it('sends broken arguments and unknown tools back to the model', async () => {
    const broken = [calls('getOrder', '{"orderId": '), calls('get order!'), calls('getOrder', { orderId: 'A-1001' })];
    expect(statuses(await say(errand.chat(), 'Where is A-1001?', ...broken))).toEqual(['getOrder ok']);
    expect(errand.results()).toMatchObject(
      [/valid JSON/, /no such tool/, /packed/].map((note) => expect.stringMatching(note)),
    );
  });

  it('drops every task on "never mind", and only the one that the model names', async () => {
    const chat = errand.chat();
    await say(chat, 'My order, and a quote', several(['getOrder'], ['quoteDelivery']));
    const left = await say(
      chat,
      'Skip the quote',
      calls('drop_task', { tool: 'quote' }),
      calls('drop_task', { tool: 'quoteDelivery' }),
    );
    expect(left).toMatchObject({ kind: 'question', missing: ['orderId'] });
    expect(await chat.say('never mind')).toMatchObject({ kind: 'fallback', missing: [], usage: { modelCalls: 0 } });
    expect(await chat.state()).toMatchObject({ phase: 'idle', turnCount: 0, originalQuery: null });
  });

  it('gives the result of a read that came before a task was dropped', async () => {
    const chat = errand.chat();
    await say(chat, 'My order', calls('getOrder'));
    const reply = await say(chat, 'Forget that, when do you open?', calls('getOpeningHours'), calls('drop_task'));
    expect(reply).toMatchObject({ kind: 'answer', text: expect.stringContaining('09:00'), missing: [] });
  });
});

describe('several tasks', () => {
  it('asks once for a value that two tools need, and answers the original query', async () => {
    const chat = errand.chat();
    const asked = await say(
      chat,
      'Quote express and find a pickup',
      several(['quoteDelivery', { speed: 'express' }], ['findPickup', { heavy: false }]),
    );
    expect(asked.missing).toEqual(['day']);
    expect(statuses(await chat.say('2031-03-05'))).toEqual(['quoteDelivery ok', 'findPickup ok']);
    expect(errand.prompt()).toMatch(/Quote express and find a pickup/);
  });

  it("does not take one tool's id for another's", async () => {
    const chat = errand.chat();
    const asked = await say(chat, 'My parcel and my depot', several(['getParcel'], ['getDepot']));
    expect(asked.text).toMatch(/parcel.*depot/s);
    const reply = await say(chat, 'The parcel is P77', calls('getParcel', { id: 'P77' }));
    expect([statuses(reply), reply.missing]).toEqual([['getParcel ok'], ['id']]);
  });

  it('keeps two tasks on one tool apart, in whichever order the model names them', async () => {
    const chat = errand.chat();
    await say(
      chat,
      'Bells and lamps',
      several(['placeOrder', { product: 'bell' }], ['placeOrder', { product: 'lamp' }]),
    );
    const wanted = [
      { product: 'lamp', quantity: 1 },
      { product: 'bell', quantity: 4 },
    ];
    const reply = await say(chat, 'One lamp, four bells', several(...wanted.map((args) => ['placeOrder', args])));
    expect(reply.pending.map(({ args }) => args)).toEqual(wanted);
  });

  it('gives an answer to the task that asked, though another has that very value', async () => {
    const chat = errand.chat();
    await say(
      chat,
      '2 bells, and lamps',
      several(['placeOrder', { product: 'bell', quantity: 2 }], ['placeOrder', { product: 'lamp' }]),
    );
    expect((await chat.say('2')).pending.map(({ args }) => args.product)).toEqual(['bell', 'lamp']);
  });

  it('does not give one value to two tasks that are alike', async () => {
    const chat = errand.chat();
    await say(chat, 'Where are my two orders?', several(['getOrder'], ['getOrder']));
    expect((await chat.say('A-1001')).missing).toEqual(['orderId']);
    await chat.say('B-2002');
    expect(errand.sent('getOrder')).toEqual([{ orderId: 'A-1001' }, { orderId: 'B-2002' }]);
  });

  it('runs reads side by side, and one failure spares the other', async () => {
    const { opened, open } = latch();
    errand.shop.on('getOrder', { wait: opened, status: 404 });
    const replying = say(
      errand.chat(),
      'A-1001, and your hours',
      several(['getOrder', { orderId: 'A-1001' }], ['getOpeningHours']),
    );
    await eventually(() => expect(errand.sent('getOpeningHours')).toHaveLength(1));
    open();
    const reply = await replying;
    expect([reply.kind, ...statuses(reply)]).toEqual(['answer', 'getOrder failed', 'getOpeningHours ok']);
  });

  it('gives the result that it has, and asks for the rest', async () => {
    const reply = await say(
      errand.chat(),
      'Hours, and my order',
      several(['getOpeningHours'], ['getOrder']),
      calls('getOrder'),
    );
    expect(reply).toMatchObject({ kind: 'question', text: expect.stringMatching(/09:00.*order number/s) });
  });
});

describe('the turn limit', () => {
  /** For each text: the reply's kind, or "continue?", and the turn count. */
  async function play(opening, texts) {
    errand.model.when('hours', calls('getOpeningHours'));
    errand.model.when('Hmm', calls('quoteDelivery'));
    errand.model.when('Chat', says('Gladly.'));
    errand.model.when('Start', opening);
    const chat = errand.chat();
    const seen = [];
    for (const text of ['Start', ...texts]) {
      const { kind, awaitingContinuation } = await chat.say(text);
      seen.push(`${awaitingContinuation ? 'continue?' : kind} ${(await chat.state()).turnCount}`);
    }
    return seen.slice(1).join(', ');
  }
  const one = calls('quoteDelivery');
  const two = several(['quoteDelivery'], ['getOrder']);

  it.each([
    ['asks at 3, and gives up at 5', one, 'Hmm Hmm Hmm Hmm', 'question 2, continue? 3, question 4, fallback 0'],
    ['drops the task on no', one, 'Hmm Hmm no', 'question 2, continue? 3, fallback 0'],
    [
      'gives two tasks a sixth turn',
      two,
      'Hmm Hmm yes Hmm Hmm',
      'question 2, continue? 3, question 4, question 5, fallback 0',
    ],
    [
      'leaves side questions out',
      one,
      'hours Chat Hmm hours Hmm',
      'answer 1, answer 1, question 2, answer 2, continue? 3',
    ],
    ['carries on with a value', one, 'Hmm Hmm express 2031-03-05', 'question 2, continue? 3, question 4, answer 0'],
  ])('%s', async (_, opening, texts, expected) => expect(await play(opening, texts.split(' '))).toBe(expected));

  it('never cuts off someone who keeps correcting, and asks before it gives up', async () => {
    const chat = errand.chat();
    for (const maxPrice of [1, 2, 3, 4, 5, 6, 7]) {
      expect(await say(chat, `Up to ${maxPrice} euros`, calls('searchProducts', { maxPrice }))).toMatchObject({
        awaitingContinuation: false,
      });
    }
    expect((await say(chat, 'Still 7 euros', calls('searchProducts', { maxPrice: 7 }))).awaitingContinuation).toBe(
      true,
    );
    expect((await chat.say('yes')).kind).toBe('question');
  });

  it('starts afresh for a task that opens as the last one ends', async () => {
    const chat = errand.chat();
    await say(chat, 'My order', calls('getOrder'));
    await say(chat, 'Hmm', calls('getOrder'));
    await say(chat, 'A-1001, and a quote', several(['getOrder', { orderId: 'A-1001' }], ['quoteDelivery']));
    expect((await chat.state()).turnCount).toBe(1);
  });
});

describe('a follow-up', () => {
  it('inherits required values, also one with a default, but no optional or cleared one', async () => {
    const chat = errand.chat();
    await say(chat, 'Closed days in Estonia in 2033', calls('listClosures', { country: 'EE', year: 2033 }));
    expect((await say(chat, 'And Latvia?', calls('listClosures', { country: 'LV' }))).calls[0].args).toEqual({
      country: 'LV',
      year: 2033,
    });
    await say(chat, 'Cheap bells', calls('searchProducts', { query: 'bell', maxPrice: 5 }));
    expect((await say(chat, 'In stock?', calls('searchProducts', { inStock: true }))).calls[0].args).toEqual({
      query: 'bell',
      inStock: true,
    });
    expect((await say(chat, 'Another thing', calls('searchProducts', { query: null, maxPrice: 3 }))).missing).toEqual([
      'query',
    ]);
  });

  it('inherits nothing if it gives no value, or is a write', async () => {
    const chat = errand.chat();
    await say(chat, 'Where is A-1001?', calls('getOrder', { orderId: 'A-1001' }));
    await chat.approve(await say(chat, 'Buy 2 bells', calls('placeOrder', { product: 'bell', quantity: 2 })));
    const reply = await say(
      chat,
      'My other order, and lamps',
      several(['getOrder'], ['placeOrder', { product: 'lamp' }]),
    );
    expect(reply.missing).toEqual(['orderId', 'quantity']);
  });
});
