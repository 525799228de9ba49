import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createIndex } from '../../activities/language/search/lexical.js';

const find = (texts: string[], query: string) => createIndex(texts, (text) => ({ text })).search(query);

it.each([
  ['cancelled bookings', 'cancelBooking'],
  ['http status', 'get_HTTPStatus'],
  ['purchase', 'Buy a bell'],
  ['tellimus', 'Näitab tellimuse olekut'],
  ['soiduk', 'Sõiduki andmed'],
  ['kaardid', 'Kliendi maksekaardid'],
  ['заказы', 'Статус заказа'],
  ['天气', '查询天气预报'],
])('finds "%s" in "%s"', (query, text) => {
  expect(find(['Something else entirely', text], query).map(({ item }) => item)).toEqual([text]);
});

it('finds nothing by small words, or by words that only look alike', () => {
  expect(find(['What is the sale for?', 'Foot size'], 'What is the salt for in football?')).toEqual([]);
});

it('ranks a rare word above a common one, and says how much of the query was found', () => {
  const hits = find(['order list', 'order history', 'refund policy', 'refund an order'], 'refund order');
  expect(hits.slice(0, 2).map(({ item }) => item)).toEqual(['refund an order', 'refund policy']);
  expect(hits[0]?.coverage).toBeCloseTo(1);
  expect(hits[1]?.coverage).toBeLessThan(1);
});

it('reads both ends of a very long query', () => {
  expect(find(['bell', 'chain'], `bell ${'filler '.repeat(9000)} chain`)).toHaveLength(2);
});

it('takes any text, and keeps coverage between 0 and 1', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.lorem(), fc.constantFrom('__proto__', 'constructor'));
  fc.assert(
    fc.property(fc.array(text), text, (texts, query) =>
      find(texts, query).every(({ score, coverage }) => score > 0 && coverage > 0 && coverage < 1.000001),
    ),
    { seed: 3 },
  );
});
