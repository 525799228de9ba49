import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { finderOf, isIdentifier } from '../../activities/calls/resolve/identifier.js';

const holds = (...property) => fc.assert(fc.property(...property), { seed: 20270102, numRuns: 300 });
const code = fc.stringMatching(/^[A-Zõж]{1,3}[-_]?\d{1,5}$/);
const gap = fc.constantFrom('', ' ', '\n', '(', '"', ', ', '. ', '#', '订单');

describe('a value is found', () => {
  it('as a whole token in any case, in plain or JSON text', () =>
    holds(code, gap, gap, (value, before, after) => {
      const text = `${before}${value.toLowerCase()}${after}`;
      const ascii = JSON.stringify(text).replace(
        /[^ -~]/g,
        (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`,
      );
      expect([text, JSON.stringify({ text }), ascii].map(finderOf(value))).toEqual([true, true, true]);
    }));

  it('never as part of a longer one, though a whole one may follow', () =>
    holds(code, fc.constantFrom('7', 'x', 'ü'), (value, more) => {
      const longer = `${more}${value} ${value}${more}`;
      expect([longer, `${longer} ${value}`].map(finderOf(value))).toEqual([false, true]);
    }));

  it('whatever characters it has', () =>
    holds(fc.string({ unit: 'grapheme', minLength: 1 }), (value) => {
      expect(finderOf(value)(JSON.stringify([`see ${value} here`]))).toBe(value.trim() !== '');
    }));

  it('however the digits of a long number are grouped, but not with one changed', () =>
    holds(
      fc.array(fc.stringMatching(/^[0-8]{3}$/), { minLength: 3, maxLength: 5 }),
      fc.constantFrom(' ', '-', ') '),
      (groups, by) => {
        const digits = groups.join('');
        const text = `call +${groups.join(by)}.`;
        expect([`+${digits}`, `${digits.slice(0, -1)}9`].map((value) => finderOf(value)(text))).toEqual([true, false]);
      },
    ));

  it.each([
    [12, 'it costs 3.12', false],
    [3, 'it costs 3.12', false],
    [1002, 'orders 1001,1002', true],
    ['ann@x.co', 'jo.ann@x.co or ann@x.co.uk', false],
    ['ann@x.co', 'Write to <Ann@X.co>.', true],
  ])('%j in %j: %s', (value, text, found) => expect(finderOf(value)(text)).toBe(found));
});

describe('an identifier', () => {
  const subject = fc.constantFrom('order', 'customer', 'total_loss', 'pageant', 'theatre');
  const ending = fc.constantFrom('id', 'email', 'phone', 'account', 'number', 'uuid');

  it('is known by the end of its name, in any style', () =>
    holds(subject, ending, (first, last) => {
      const camel = first + last[0].toUpperCase() + last.slice(1);
      for (const name of [camel, `${first}_${last}`, `${first}-${last}`.toUpperCase(), `${camel}_query`]) {
        expect(isIdentifier(name, {}, 'x1'), name).toBe(true);
      }
    }));

  it.each([
    ['paid', {}, 'x1', false],
    ['pageNumber', {}, 2, false],
    ['accountType', {}, 'savings', false],
    ['regionId', { enum: ['eu'] }, 'eu', false],
    ['calendarId', { default: 'primary' }, 'primary', false],
    ['statusId', { description: '1 = open, 2 = closed' }, 2, false],
    ['statusId', { description: '1 = open, 2 = closed' }, 3, true],
    ['orderId', { description: 'Such as 12 or 13' }, 12, true],
    ['to', {}, 'ann@x.co', true],
    ['ref', { format: 'uuid' }, 'x', true],
    ['ref', { pattern: '^A' }, 'A-1', true],
  ])('%s %j with %j: %s', (name, schema, value, is) => expect(isIdentifier(name, schema, value)).toBe(is));
});
