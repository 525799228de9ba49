import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isIdentifier } from '../../activities/calls/resolve/identifier.js';
import * as mention from '../../activities/calls/resolve/mention.js';

const finderOf = (value, parameter?) => (text) => mention.formsOf(text).some(mention.finderOf(value, parameter));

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

  it('in the digits of any script, and at any width', () =>
    holds(
      fc.nat(),
      fc.constantFrom('arab', 'arabext', 'deva', 'fullwide', 'thai', 'mathmono'),
      (id, numberingSystem) => {
        const digits = new Intl.NumberFormat('en', { numberingSystem, useGrouping: false }).format(id);
        expect([id, id + 1].map((value) => finderOf(value)(`see ${digits}.`))).toEqual([true, false]);
        expect(finderOf(`AB-${id}`)(`ＡＢ－${digits}`)).toBe(true);
      },
    ));

  it('never by its beginning or its end alone', () =>
    holds(fc.stringMatching(/^[A-Z]{2}[-_]?[1-9]\d{3,8}([-_]\d{2,4})?$/), fc.nat(), (id, at) => {
      const cut = 1 + (at % (id.length - 1));
      expect([id.slice(0, cut), id.slice(cut)].filter((part) => finderOf(part)(`It is ${id}.`))).toEqual([]);
    }));

  const phone = { name: 'mobilePhone' };
  const order = { schema: { description: "The order's id, such as '#W0000000', with its '#'" } };
  it.each([
    ['#W2378156', 'order w2378156', {}, true],
    ['W2378156', 'order #W 2378156', {}, true],
    ['#W2378156', 'order 2378156', order, true],
    ['#W2378156', 'order X2378156', order, false],
    ['#W2378156', 'order 2378156', {}, false],
    ['ORD-17', 'number 17', { schema: { pattern: '^ORD-\\d+$' } }, true],
    ['ORD-17', 'INV-17', { schema: { pattern: '^ORD-\\d+$' } }, false],
    ['ORD-17', 'number 17', { schema: { pattern: '^ORD-\\d+$|^INV-\\d+$' } }, false],
    ['A-1001', 'number 1001', { schema: { pattern: '^[A-Z]-\\d{4}$', example: 'A-1234' } }, false],
    ['A-1001', 'number 1001', { schema: { examples: ['A-1234', 'B-1234'] } }, false],
    ['+442079460958', 'on 020 7946 0958', {}, true],
    ['+442079460958', 'on +44 (0)20 7946 0958', {}, true],
    ['+442079460958', 'on 0044 20 7946 0958', {}, true],
    ['+14155550132', 'on (415) 555-0132', {}, true],
    ['+37255512345', 'tel 5551 2345', {}, true],
    ['+79161234567', 'тел. 8 (916) 123-45-67', {}, true],
    ['14155550132', 'on 415.555.0132', phone, true],
    ['4155550132', 'on +14155550132', phone, true],
    ['02079460958', 'on +44 20 7946 0958', phone, true],
    ['(415) 555-0132', 'on 4155550132', {}, true],
    ['14155550132', 'order 4155550132', {}, false],
    ['+444155550132', 'on +1 4155550132', {}, false],
    ['+14155550132', 'on 555-0132', {}, false],
    ['+3725550132', 'on (415) 555-0132', {}, false],
  ])('%j in %j for %j: %s', (value, text, parameter, found) => expect(finderOf(value, parameter)(text)).toBe(found));

  it('at the end of a long text full of near misses', () => {
    const text = `${'1 1-١%31\\n'.repeat(100_000)} 1111112`;
    expect(['1111112', '1111113'].map((value) => finderOf(value)(text))).toEqual([true, false]);
  });

  it.each([
    ['A-1001', 'a1001 and', true],
    ['A-1001', 'A–1001', true],
    ['A-1001', 'tellimusele A-1001-le', true],
    ['A-1001', 'A-1001-B', false],
    ['1-23', '12-3', false],
    ['ann_lee', 'I am Ann Lee', false],
    [1234567, 'it costs 12345.67', false],
    [102, '10²', false],
    ['GB29NWBK60161331926819', 'to gb29 nwbk 6016 1331 9268 19', true],
    ['EE382200221020145685', 'pay EE38 2200 2210 2014 5685 50 euros', true],
    ['EE38 2200 2210 2014 5685', 'EE382200221020145685', true],
    ['EE38220022102014', 'EE38 2200 2210 2014 5685', false],
    ['GB29NWBK60161331', 'GB29 NWBK 6016 1331 9268 19', false],
    ['221020145685', 'EE38 2200 2210 2014 5685', false],
    ['#W2378156', 'https://shop.example/o?id=%23W2378156&x=1', true],
    ['ann@x.co', 'https://shop.example/u/ann%40x.co', true],
    [4711, 'https://shop.example/t/4711-broken-bell', true],
    ['59833787-2cf9-4fdf-8782-e53db20768a5', 'https://wiki.example/Plan-Q3-598337872cf94fdf8782e53db20768a5?v=1', true],
    ['59833787', '59833787-2cf9-4fdf-8782-e53db20768a5', false],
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
