import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { namesOf } from '../../activities/calls/names.js';
import { callOf, commit, open, sqlitePlace } from '../store/stores.js';

const tool = { name: 'changeOrder', parameters: { type: 'object' }, override: {} };
let conversations = 0;

/** Each result is `[tool, body, status?]`. */
async function named(store, args, results) {
  const conversationId = `c${conversations++}`;
  const calls = results.map(([tool, result, status = 'ok'], at) => {
    const body = typeof result === 'string' ? result : JSON.stringify(result);
    return callOf(`${conversationId}-${at}`, { conversationId, tool, effect: 'read', status, body, at });
  });
  await commit(store, 1, { conversationId, calls });
  return namesOf(store, conversationId, tool, args);
}

describe('an identifier is named', () => {
  it.each([
    [
      'in a list',
      { orderId: 'B-2002' },
      [
        'listOrders',
        [
          { id: 'A-1001', name: 'Pump' },
          { id: 'B-2002', name: 'Bell' },
        ],
      ],
      { 'B-2002': 'Bell' },
    ],
    [
      'among several',
      { item_ids: ['64695677', '84262491'] },
      ['get_order', { items: [{ name: 'Bottle', product_id: '83109260', item_id: '64695677' }] }],
      { 64695677: 'Bottle' },
    ],
    [
      'by what the tool gets',
      { productId: 7 },
      ['get_product_details', { product_id: 7, shop_id: 1, title: 'Lamp' }],
      { 7: 'Lamp' },
    ],
    ['under a wrapper', { productId: 7 }, ['listProducts', { data: [{ id: 7, label: 'Lamp' }] }], { 7: 'Lamp' }],
    [
      'by its key in a map',
      { cardId: 'card_91' },
      ['getUser', { name: 'Ann', cards: { card_91: { label: 'Visa' } } }],
      { card_91: 'Visa' },
    ],
    [
      'by a name of its own kind',
      { userId: 7 },
      ['getOrder', { id: 1, title: 'Bell', userId: 7, userName: 'Ann' }],
      { 7: 'Ann' },
    ],
    [
      'digit for digit',
      { userId: '9007199254740993' },
      ['listUsers', '[{"id":9007199254740992,"name":"Bo"},{"id":9007199254740993,"name":"Ann"}]'],
      { '9007199254740993': 'Ann' },
    ],
    [
      'on one short line',
      { orderId: 'B-2002' },
      ['getOrder', { id: 'B-2002', name: `A\n${'b'.repeat(200)}` }],
      { 'B-2002': `A ${'b'.repeat(77)}…` },
    ],
  ])('%s', async (_, args, result, names) => {
    expect(await named(await open(sqlitePlace()), args, [result])).toEqual(names);
  });

  it('by its own record among any others', async () => {
    const store = await open(sqlitePlace());
    const records = fc.uniqueArray(fc.nat(9), { minLength: 1 });
    const shape = fc.constantFrom(
      (list) => list,
      (list) => ({ name: 'Page', results: list }),
      (list) => ({ orders: Object.fromEntries(list.map((order) => [order.order_id, order])) }),
    );
    const property = fc.asyncProperty(records, shape, async (ids, shaped) => {
      const orders = ids.map((id) => ({
        parent_order_id: id + 1,
        user_id: ids[0],
        order_id: id,
        title: `Order ${id}`,
      }));
      const results = [['listOrders', shaped(orders)]];
      expect(await named(store, { orderId: ids[0] }, results)).toEqual({ [ids[0]]: `Order ${ids[0]}` });
      expect(await named(store, { userId: ids[0] }, results)).toEqual({});
    });
    await fc.assert(property, { seed: 20270104, numRuns: 30 });
  });
});

describe('an identifier has no name', () => {
  const bell = { id: 'B-2002', name: 'Bell' };
  it.each([
    [
      "from its neighbour's",
      { userId: 'ann_123' },
      [['getOrder', { id: 'B-2002', user_id: 'ann_123', title: 'Bell' }]],
    ],
    [
      'from an object with no id of its own',
      { userId: 'ann_123' },
      [['listUserNotes', [{ user_id: 'ann_123', title: 'Call back' }]]],
    ],
    ['from a part of it', { orderId: 'B-2002' }, [['getOrder', { items: [{ order_id: 'B-2002', name: 'Bell' }] }]]],
    [
      'from what is filed under it',
      { userId: 'ann_123' },
      [['getStats', { ordersByUser: { ann_123: { title: 'Bell' } } }]],
    ],
    ['from another kind of thing', { userId: 7 }, [['listProducts', [{ id: 7, name: 'Lamp' }]]]],
    ['if another argument has its value', { productId: 7, userId: 7 }, [['listProducts', [{ id: 7, name: 'Lamp' }]]]],
    [
      'if results disagree',
      { orderId: 'B-2002' },
      [
        ['getOrder', bell],
        ['getOrder', { ...bell, name: 'Pump' }],
      ],
    ],
    ['from a call that failed', { orderId: 'B-2002' }, [['getOrder', bell, 'failed']]],
    [
      'from a result that is no JSON, or too deep',
      { orderId: 'B-2002' },
      [
        ['getOrder', 'B-2002 name'],
        ['getOrder', `${'['.repeat(50_000)}"B-2002"${']'.repeat(50_000)}`],
      ],
    ],
  ])('%s', async (_, args, results) => {
    expect(await named(await open(sqlitePlace()), args, results)).toEqual({});
  });
});
