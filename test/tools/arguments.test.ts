import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  acceptArguments,
  missingArguments,
  parseArguments,
  schemaAt,
  valueAt,
  withDefaults,
  withValueAt,
} from '../../activities/language/schema/arguments.js';
import { toolWith } from './setup.js';

const string = { type: 'string' };
const integer = { type: 'integer' };
const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });

describe('parsing', () => {
  it.each(['[]', '5', 'null', '{"a":', '{} x', `${'{"a":'.repeat(100)}1${'}'.repeat(100)}`])(
    'refuses text %#',
    (text) => {
      expect(parseArguments(text)).toBeUndefined();
    },
  );

  it('reads no text as no arguments, and a long integer as its digits', () => {
    expect(parseArguments(' ')).toEqual({});
    expect(parseArguments('{"id":9007199254740993,"n":[1.5,-3]}')).toEqual({ id: '9007199254740993', n: [1.5, -3] });
  });

  it('agrees with JSON.parse wherever that loses nothing', () => {
    const value = fc.jsonValue({ maxDepth: 4 }).filter((json) => !/\d{16}/.test(JSON.stringify(json)));
    fc.assert(
      fc.property(fc.dictionary(fc.string(), value), (args) => {
        const text = JSON.stringify(args);
        expect(JSON.stringify(parseArguments(text))).toBe(text);
      }),
      { seed: 1 },
    );
  });
});

describe('checking one value', () => {
  const check = async (schema, value, timeZone?) =>
    acceptArguments(await toolWith(object({ value: schema })), { value }, timeZone);
  const date = { type: 'string', format: 'date' };
  const dateTime = { type: 'string', format: 'date-time' };

  it.each([
    [integer, '5', 5],
    [integer, 0, 0],
    [{ ...integer, format: 'int64', minimum: 1 }, '9223372036854775807', '9223372036854775807'],
    [{ type: 'number', multipleOf: 0.01 }, '19.99', 19.99],
    [string, 5, '5'],
    [string, '', ''],
    [string, null, null],
    [{ type: 'boolean' }, 'False', false],
    [{ enum: ['repair', 'wash'] }, 'Wash', 'wash'],
    [{ ...string, enum: [1, 2] }, 1, '1'],
    [{ type: ['string', 'integer'] }, 5, 5],
    [{ oneOf: [integer, string] }, '5', '5'],
    [{ anyOf: [integer, { type: 'null' }] }, '5', 5],
    [{ type: 'array', items: integer }, '5', [5]],
    [{ type: 'object' }, '{"a":1}', { a: 1 }],
    [date, '2032-02-29', '2032-02-29'],
    [date, '2031-03-05T00:00:00Z', '2031-03-05'],
    [dateTime, '2031-03-05 09:15+0200', '2031-03-05T09:15:00+02:00'],
    [dateTime, '2031-03-05T09:15:00.123456Z', '2031-03-05T09:15:00.123456Z'],
    [{ ...string, pattern: '(?i)broken[' }, 'any', 'any'],
    [{ ...string, pattern: '^\\p{L}+$' }, 'Jüri', 'Jüri'],
    [{ ...integer, minimum: 'one' }, 0, 0],
    [{ ...string, format: 'url' }, 'http://intranet/a', 'http://intranet/a'],
    [{ type: 'array', prefixItems: [string], items: integer }, ['a', 1], ['a', 1]],
  ])('%j takes %j as %j', async (schema, given, value) => {
    expect(await check(schema, given)).toEqual({ valid: { value }, invalid: [] });
  });

  it.each([
    [integer, 1.5],
    [integer, '007'],
    [integer, ''],
    [integer, true],
    [integer, 2 ** 60],
    [{ ...integer, format: 'int64' }, '9223372036854775808'],
    [{ ...integer, maximum: 20 }, '21'],
    [{ ...integer, minimum: 0, exclusiveMinimum: true }, 0],
    [{ type: 'number' }, '0.12345678901234567890123'],
    [{ type: 'boolean' }, 1],
    [string, { a: 1 }],
    [{ enum: ['ab', 'AB'] }, 'Ab'],
    [{ ...string, pattern: '^a\\_b$' }, 'ab'],
    [{ ...string, format: 'email' }, 'nobody'],
    [date, '2031-02-29'],
    [date, '2031-03-05T23:00:00Z'],
    [dateTime, '2031-04-31T10:00:00Z'],
    [{ type: 'array', items: integer }, [1, 'two']],
    [{ type: 'array', minItems: 1 }, []],
  ])('%j refuses %j', async (schema, given) => {
    expect(await check(schema, given)).toEqual({ valid: {}, invalid: ['value'] });
  });

  it("reads a time with no zone in the user's", async () => {
    expect((await check(dateTime, '2031-07-05T09:15', 'Europe/Tallinn')).valid.value).toBe('2031-07-05T09:15:00+03:00');
  });
});

describe('nested arguments', () => {
  const order = object({
    address: object({ city: string, zip: { ...string, pattern: '^\\d{5}$' }, country: { ...string, default: 'EE' } }),
    lines: { type: 'array', items: object({ part: string, quantity: integer }) },
    gift: { type: 'boolean' },
  });

  it('names a bad value by its path, keeps its siblings and drops unknown parameters', async () => {
    const given = {
      address: { city: 'Tartu', zip: 'x', floor: 2 },
      lines: [{ part: 'bell', quantity: 'some' }],
      rush: true,
    };
    expect(acceptArguments(await toolWith(order), given)).toEqual({
      valid: { address: { city: 'Tartu', floor: 2 }, lines: [{ part: 'bell' }] },
      invalid: ['address.zip', 'lines.0.quantity'],
    });
  });

  it('keeps a nested key that is not listed, unless the schema rules it out', async () => {
    const open = object({ city: string, id: { readOnly: true } }, []);
    const shut = { ...open, additionalProperties: false };
    const schemas = { open, shut, either: { oneOf: [shut, open] }, neither: { oneOf: [shut, { ...shut }] } };
    const value = { city: 'Tartu', door: { code: 7 }, id: 1 };
    const given = { open: value, shut: value, either: value, neither: value };
    const [whole, listed] = [{ city: 'Tartu', door: { code: 7 } }, { city: 'Tartu' }];
    expect(acceptArguments(await toolWith(object(schemas)), given).valid).toEqual({
      open: whole,
      shut: listed,
      either: whole,
      neither: listed,
    });
  });

  it('follows a chain of references of any length, and multiplies unions only so far', async () => {
    const links = Array.from({ length: 20_000 }, (_, n) => [n, { $ref: `#/$defs/${n + 1}` }]);
    const union = (name) => ({ oneOf: Array.from({ length: 50 }, (_, n) => object({ [name + n]: string }, [])) });
    const properties = { far: { $ref: '#/$defs/0' }, wide: { allOf: [...'abcd'].map(union) } };
    const tool = await toolWith({ properties, $defs: { ...Object.fromEntries(links), 20000: integer } });
    expect(acceptArguments(tool, { far: '5', wide: { a1: 1, d1: 'x' } }).valid).toEqual({
      far: 5,
      wide: { a1: '1', d1: 'x' },
    });
  });

  it('asks for the leaves that are missing and have no default', async () => {
    const tool = await toolWith(order);
    expect(missingArguments(tool, {})).toEqual(['address.city', 'address.zip', 'lines', 'gift']);
    const given = { address: { city: '', zip: null }, lines: [{ quantity: 0 }], gift: false };
    expect(missingArguments(tool, given)).toEqual(['address.zip', 'lines.0.part']);
    expect(withDefaults(tool, { address: { city: 'Tartu' } })).toEqual({ address: { city: 'Tartu', country: 'EE' } });
  });

  it('holds a default to its own schema', async () => {
    const tool = await toolWith(object({ size: { ...integer, default: '5' }, count: { ...integer, default: '' } }));
    expect([withDefaults(tool, {}), missingArguments(tool, {})]).toEqual([{ size: 5 }, ['count']]);
  });

  it('asks for what the chosen branch of a union needs', async () => {
    const card = object({ kind: { const: 'card' }, number: string, expiry: string });
    const tool = await toolWith(object({ pay: { oneOf: [card, object({ kind: { const: 'bank' }, iban: string })] } }));
    expect(missingArguments(tool, { pay: { kind: 'card' } })).toEqual(['pay.number', 'pay.expiry']);
    expect(missingArguments(tool, { pay: { iban: 'EE1' } })).toEqual(['pay.kind']);
    expect(schemaAt(tool, 'pay.kind').enum).toEqual(['card', 'bank']);
  });

  it('keeps any name in a free-form object', async () => {
    const tool = await toolWith(object({ tags: { additionalProperties: integer }, query: { type: 'object' } }));
    const { valid } = acceptArguments(tool, { tags: { a: '1' }, query: { any: [{ thing: null }] } });
    expect(valid).toEqual({ tags: { a: 1 }, query: { any: [{ thing: null }] } });
    expect(acceptArguments(await toolWith({ type: 'object' }), { a: 1 }).valid).toEqual({ a: 1 });
    expect(acceptArguments(await toolWith(object({})), { a: 1 }).valid).toEqual({});
  });

  it('addresses names that hold dots, and items', async () => {
    const tool = await toolWith(
      object({ 'page.size': integer, page: object({ 'sort.by': string }), ...order.properties }),
    );
    let args = { lines: [{ part: 'bell' }] };
    for (const path of ['page.size', 'page.sort.by', 'lines.0.quantity']) args = withValueAt(tool, args, path, 2);
    expect(args).toEqual({ 'page.size': 2, page: { 'sort.by': 2 }, lines: [{ part: 'bell', quantity: 2 }] });
    expect([valueAt(tool, args, 'page.sort.by'), schemaAt(tool, 'page.sort.by'), schemaAt(tool, 'page.x')]).toEqual([
      2,
      string,
      undefined,
    ]);
    expect(withValueAt(tool, args, 'page.sort.by', undefined).page).toEqual({});
  });

  it('treats the names of Object.prototype as any others', async () => {
    const nested = object({ ['__proto__']: object({ polluted: string }), constructor: string });
    const tool = await toolWith(object({ nested }));
    expect(missingArguments(tool, {})).toEqual(['nested.__proto__.polluted', 'nested.constructor']);
    const { valid } = acceptArguments(tool, withValueAt(tool, { toString: 1 }, 'nested.__proto__.polluted', 'yes'));
    expect([JSON.stringify(valid), {}.polluted]).toEqual(['{"nested":{"__proto__":{"polluted":"yes"}}}', undefined]);
  });

  it('shows a small schema of a huge cyclic one, and still checks all of it', async () => {
    const names = Array.from({ length: 40 }, (_, index) => `n${index}`);
    const links = Object.fromEntries(names.map((name) => [name, { $ref: `#/$defs/${name}` }]));
    const $defs = Object.fromEntries(names.map((name) => [name, object({ ...links, size: integer }, ['size'])]));
    const tool = await toolWith({ ...object(links, []), $defs });
    expect(JSON.stringify(tool.parameters).length).toBeLessThan(9000);
    expect(Object.keys(tool.parameters.properties)).toEqual(names);
    expect(acceptArguments(tool, { n1: { n1: { n2: { size: 'big' } } } }).invalid).toEqual(['n1.n1.n2.size']);
  });

  it('ends when an object requires itself', async () => {
    expect(missingArguments(await toolWith(object({ next: { $ref: '#' } })), {})).toEqual(['next.next']);
  });

  it('never throws, and accepts what it has once accepted', async () => {
    const tool = await toolWith(order);
    const key = fc.constantFrom('address', 'lines', 'gift', 'city', 'zip', 'part', 'quantity');
    fc.assert(
      fc.property(fc.object({ key, maxDepth: 3 }), (args) => {
        const { valid } = acceptArguments(tool, JSON.parse(JSON.stringify(args)));
        expect(acceptArguments(tool, valid)).toEqual({ valid, invalid: [] });
      }),
      { seed: 2, numRuns: 300 },
    );
  });
});
