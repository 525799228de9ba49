import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { TurnContext } from '../../activities/prompt/turn-context.js';
import { rulesProposer } from '../../activities/proposers/offline/index.js';
import { loadCatalog } from '../../activities/tools/catalog.js';
import { newConversation } from '../../protocol/conversation.js';
import { parseConfig } from '../../support/load-config.js';
import { makeFolder } from '../support/folder.js';
import { shopDocument } from '../support/shop-operations.js';
import { ENDPOINTS } from './endpoints.js';

const { dir, remove } = makeFolder({ 'shop.json': shopDocument('http://shop.invalid'), 'more.json': ENDPOINTS });
const config = parseConfig({ tools: [{ openapi: 'shop.json' }, { endpoints: 'more.json' }] }, dir);
const catalog = await loadCatalog(config).finally(remove);
const rules = rulesProposer({ config, catalog, store: undefined as never });

/** The calls that the rules propose, as `[tool, args]`, or else how they end the turn. */
async function read(text: string, state = {}) {
  const conversation = { ...newConversation(), ...state };
  const clock = { now: Date.parse('2031-03-03T10:00:00Z'), timeZone: 'UTC', language: 'en' };
  const proposal = await rules({
    message: { text },
    conversation,
    step: 0,
    outcomes: [],
    ...clock,
  } as unknown as TurnContext);
  return proposal?.calls?.map(({ name, arguments: args }) => [name, JSON.parse(args)]) ?? proposal?.ending;
}

const task = (tool: string, ...missing: string[]) => ({ callId: tool, tool, collectedParams: {}, missing });
const asking = (tool: string, ...missing: string[]) => ({ tasks: [task(tool, ...missing)] });
const MARCH = { validFrom: '2031-03-05', validTo: '2031-03-09' };

describe('an opening message', () => {
  it.each([
    ['Where is order A-1001?', 'getOrder', { orderId: 'A-1001' }],
    ['Where is A-1001?', 'getOrder', { orderId: 'A-1001' }],
    ['Where is my order?', 'getOrder', {}],
    ['Please refund order a-1001', 'refundOrder', { orderId: 'A-1001' }],
    ['When do you open?', 'getOpeningHours', {}],
    ['What does express delivery cost tomorrow?', 'quoteDelivery', { speed: 'express', day: '2031-03-04' }],
    ['How much is a delivery?', 'quoteDelivery', {}],
    ['I would like to purchase 2 bells', 'placeOrder', { quantity: 2 }],
    ['Buy a 26 inch product', 'placeOrder', {}],
    ['Buy product: brass bell, large, quantity: 3', 'placeOrder', { product: 'brass bell, large', quantity: 3 }],
    ['Search products for "bell" under 20', 'searchProducts', { query: 'bell', maxPrice: 20 }],
    ['Flag days in EE from 5 March 2031 to 9 March 2031', 'flag_days', { countryCode: 'EE', ...MARCH }],
    ['Flag days until 2031-03-09, from 2031-03-05', 'flag_days', MARCH],
    ['Flag days between 2031-03-05 and 2031-03-09 in Latvia', 'flag_days', { countryCode: 'LV', ...MARCH }],
    [
      'Lipupäevad Eestis 2032. aastal',
      'flag_days',
      { countryCode: 'EE', validFrom: '2032-01-01', validTo: '2032-12-31' },
    ],
    ['Flag days next month', 'flag_days', { validFrom: '2031-04-01', validTo: '2031-04-30' }],
    ['Flag days on 2031-03-05', 'flag_days', {}],
    ['Flag days since last year', 'flag_days', {}],
    ['Flag days in March next year', 'flag_days', {}],
    ['Flag days in march next year', 'flag_days', {}],
    ['Parking fines of 777XYZ in 2030', 'parking_fines', { plate: '777XYZ', year: 2030 }],
    ['Ferry times from Tallinn to New York', 'ferry_times', { origin: 'Tallinn', destination: 'New York' }],
    [
      'Water usage from 2031-03-01 to 2031-03-02',
      'water_usage',
      { start: '2031-03-01T00:00:00Z', end: '2031-03-02T23:59:59Z' },
    ],
    ['Какой у меня расход воды?', 'water_usage', {}],
  ])('%s', async (text, tool, args) => expect(await read(text)).toEqual([[tool, args]]));

  it.each(['Who won the match yesterday?', 'Find me a unicorn', "Don't close my account", 'Hello, unicorn!', '', '42'])(
    'refuses "%s"',
    async (text) => expect(await read(text)).toBe('fallback'),
  );

  it('only offers a tool that accounts for little of the message', async () => {
    expect(await read('I want to buy a 26 inch tyre')).toBe('question');
  });

  it('makes a call for each of two requests, each with its own values', async () => {
    expect(await read('Where is order A-1001, and what does standard delivery cost?')).toEqual([
      ['getOrder', { orderId: 'A-1001' }],
      ['quoteDelivery', { speed: 'standard' }],
    ]);
  });

  it('reads once for each value, but never writes so', async () => {
    expect(await read('Where is order A-1001 and B-2002?')).toEqual([
      ['getOrder', { orderId: 'A-1001' }],
      ['getOrder', { orderId: 'B-2002' }],
    ]);
    expect(await read('Refund A-1001 and B-2002')).toEqual([['refundOrder', {}]]);
  });
});

describe('an answer', () => {
  const flagDays = asking('flag_days', 'countryCode', 'validFrom', 'validTo');
  const purchase = asking('placeOrder', 'product', 'quantity');
  const product = asking('placeOrder', 'product');
  const delivery = asking('quoteDelivery', 'day');
  const ferry = asking('ferry_times', 'origin', 'destination');

  it.each([
    ['EE', flagDays, { countryCode: 'EE' }],
    ['ee', flagDays, { countryCode: 'EE' }],
    ['Эстония', flagDays, { countryCode: 'EE' }],
    ['I am in the UK', flagDays, { countryCode: 'GB' }],
    ['ET', flagDays, { countryCode: 'ET' }],
    ['Tell me a joke', product, {}],
    ['Narnia', flagDays, {}],
    ['2031-03-05', flagDays, { validFrom: '2031-03-05' }],
    ['FI, 2031-03-05, 2031-03-09', flagDays, { countryCode: 'FI', ...MARCH }],
    ['2031-03-05 - 2031-03-09', flagDays, MARCH],
    ['validTo: 2031-03-09\nvalid from = 5 March 2031', flagDays, MARCH],
    ['Alguskuupäev: 2031-03-05', flagDays, { validFrom: '2031-03-05' }],
    ['Actually 2031-03-05', asking('flag_days', 'validTo'), {}],
    ['2 bells', purchase, { quantity: 2, product: 'bells' }],
    ['brass bell, 3', purchase, { quantity: 3, product: 'brass bell' }],
    ['I believe the quantity is 4, or so', purchase, { quantity: 4 }],
    ['quantity: lots', purchase, { quantity: 'lots' }],
    ['A salt and pepper set, please.', product, { product: 'salt and pepper set' }],
    ['The product is a bell', product, { product: 'bell' }],
    ['Shimano 105 chain', product, { product: 'Shimano 105 chain' }],
    ['I am not sure', product, {}],
    ['Hmm, let me think', product, {}],
    ['What would you suggest?', product, {}],
    ['yes', product, {}],
    ['Tallinn, Helsinki', ferry, { origin: 'Tallinn', destination: 'Helsinki' }],
    ['to Helsinki', ferry, { destination: 'Helsinki' }],
    ['Tallinn', ferry, {}],
    ['Actually, make that express', delivery, { speed: 'express' }],
    ['Not express, standard', delivery, { speed: 'standard' }],
    ['How about tomorrow?', delivery, { day: '2031-03-04' }],
    ['Who won the match yesterday?', delivery, {}],
    ['next Friday', delivery, {}],
    ['31 February', delivery, { day: '31 February' }],
    ['1001', asking('refundOrder', 'orderId'), { orderId: '1001' }],
    ['Thanks!', product, {}],
    ['"Thanks"', product, { product: 'Thanks' }],
    ['The order is A-1001', asking('refundOrder', 'orderId'), { orderId: 'A-1001' }],
    ['17 Harbour Street, Tallinn', asking('find_address', 'address'), { address: '17 Harbour Street, Tallinn' }],
  ])('%s', async (text, state, args) => expect(await read(text, state)).toEqual([[state.tasks[0]?.tool, args]]));

  it('takes no value that the limit on length has cut short', async () => {
    for (const text of ['brass '.repeat(200), `product: ${'brass '.repeat(200)}`]) {
      expect(await read(text, product)).toEqual([['placeOrder', {}]]);
    }
  });

  it('corrects a call that waits for confirmation', async () => {
    const waits = [{ tool: 'placeOrder', args: { product: 'bell', quantity: 2 }, waitingFor: 'user' }];
    expect(await read('No, make it 3', { waits })).toEqual([['placeOrder', { quantity: 3 }]]);
  });

  it('serves two open tasks at once', async () => {
    const tasks = [task('quoteDelivery', 'day'), task('getOrder', 'orderId')];
    expect(await read('Try 2031-03-05, and the order is A-1001', { tasks })).toEqual([
      ['quoteDelivery', { day: '2031-03-05' }],
      ['getOrder', { orderId: 'A-1001' }],
    ]);
  });

  it('may be a side question, or come with one', async () => {
    expect(await read('Wait, what are your opening hours?', product)).toEqual([['getOpeningHours', {}]]);
    expect(await read('Show my order', asking('refundOrder', 'orderId'))).toEqual([['getOrder', {}]]);
    expect(await read('Where is order B-2002?', asking('refundOrder', 'orderId'))).toEqual([
      ['getOrder', { orderId: 'B-2002' }],
    ]);
    expect(await read('Tomorrow, and when do you open?', delivery)).toEqual([
      ['quoteDelivery', { day: '2031-03-04' }],
      ['getOpeningHours', {}],
    ]);
  });
});

describe('a follow-up', () => {
  const lastCalls = ['searchProducts', 'flag_days', 'quoteDelivery'].map((tool) => ({ tool, args: {}, at: 0 }));

  it.each([
    ['And for Latvia?', [['flag_days', { countryCode: 'LV' }]]],
    ['What about express?', [['quoteDelivery', { speed: 'express' }]]],
    ['How about chains?', [['searchProducts', { query: 'chains' }]]],
    ['And who won yesterday?', 'fallback'],
    ['It rained in Latvia', 'fallback'],
    ['And the opening hours?', [['getOpeningHours', {}]]],
  ])('%s', async (text, calls) => expect(await read(text, { lastCalls })).toEqual(calls));

  it('carries a side question on, though an open task could take its value', async () => {
    const state = { ...asking('flag_days', 'validFrom'), lastCalls: lastCalls.slice(2) };
    const after = (kind, calls) => read('And tomorrow?', { ...state, lastReply: { kind, calls } });
    expect(await after('answer', state.lastCalls)).toEqual([['quoteDelivery', { day: '2031-03-04' }]]);
    expect(await after('question', [])).toEqual([['flag_days', { validFrom: '2031-03-04' }]]);
  });
});

it('answers any text, and takes no string that the text does not hold', async () => {
  const word = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('buy', 'product:', 'and', '"', '3', 'from', 'Tartu', ',', 'is'),
  );
  const state = fc.constantFrom({}, asking('placeOrder', 'product'), asking('ferry_times', 'origin', 'destination'));
  await fc.assert(
    fc.asyncProperty(fc.array(word), state, async (words, state) => {
      const text = words.join(' ');
      const calls = await read(text, state);
      if (!Array.isArray(calls)) return;
      for (const [, { product, origin, destination }] of calls as [string, Record<string, string>][]) {
        for (const value of [product, origin, destination]) expect(text).toContain(value ?? '');
      }
    }),
    { seed: 7, numRuns: 500 },
  );
});
