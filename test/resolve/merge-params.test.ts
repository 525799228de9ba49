import fc from 'fast-check';
import { expect, it } from 'vitest';
import { mergeParams } from '../../activities/calls/resolve/merge-params.js';
import { builtinTool } from '../../activities/tools/builtin.js';

const count = { type: 'integer', minimum: 0, maximum: 9 };
const object = (properties) => ({ type: 'object', properties });
const line = object({ itemId: { type: 'string' }, count });
const tool = builtinTool({
  name: 'order',
  description: '',
  parameters: object({
    count,
    gift: { type: 'boolean' },
    userId: { type: 'string' },
    first: line,
    lines: { type: 'array', items: line },
  }),
});

const grounds = { knows: async (value) => String(value).startsWith('real') };
const merge = (base, given) => mergeParams({ tool, base, given, timeZone: 'UTC', grounds });
const holds = (...property) => fc.assert(fc.asyncProperty(...property), { seed: 20270102, numRuns: 300 });

const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
function argsOf(number, id) {
  const line = some({ itemId: id, count: number });
  return some({ count: number, gift: fc.boolean(), userId: id, first: line, lines: fc.array(line, { maxLength: 3 }) });
}
const realId = fc.constantFrom('real1', 'real2');
const good = argsOf(fc.nat(9), realId);
const mixed = argsOf(fc.constantFrom(0, 5, 99, 'many', null), fc.oneof(realId, fc.constantFrom('invented', null)));

it('lays valid values over earlier ones, and a repeat is no progress', () =>
  holds(good, good, async (base, given) => {
    const { args, invalid, ungrounded } = await merge(base, given);
    const first = (base.first || given.first) && { ...base.first, ...given.first };
    expect([args, invalid, ungrounded]).toEqual([{ ...base, ...given, first }, [], []]);
    expect(await merge(args, given)).toMatchObject({ args, progress: false });
  }));

it('keeps nothing invalid, invented or null, and changes nothing in place', () =>
  holds(good, mixed, async (base, given) => {
    const before = JSON.stringify([base, given]);
    expect(JSON.stringify((await merge(base, given)).args)).not.toMatch(/99|many|invented|null/);
    expect(JSON.stringify([base, given])).toBe(before);
  }));

it('lets no refused value displace a good one', () =>
  holds(good, async (base) => {
    const given = { count: 99, userId: 'invented', first: { count: 'many', itemId: 'invented' } };
    const { args, ...told } = await merge(base, given);
    expect(args).toEqual({ ...base, first: base.first ?? {} });
    expect([told.invalid.sort(), told.ungrounded.sort(), told.progress]).toEqual([
      ['count', 'first.count'],
      ['first.itemId', 'userId'],
      false,
    ]);
  }));

it('clears just the value that is null', () =>
  holds(good, fc.constantFrom('count', 'gift', 'userId', 'first', 'lines'), async (base, name) => {
    expect((await merge(base, { [name]: null })).args).toEqual({ ...base, [name]: undefined });
  }));

it("does not give a new list's item the value of the item that stood in its place", () =>
  holds(fc.nat(9), async (count) => {
    const base = { lines: [{ itemId: 'real1', count }] };
    expect((await merge(base, { lines: [{ itemId: 'real2', count: 99 }] })).args.lines).toEqual([{ itemId: 'real2' }]);
    expect((await merge(base, { lines: [{ itemId: 'invented', count: 1 }] })).args.lines).toEqual([{ count: 1 }]);
    expect((await merge(base, { lines: { 0: { count: 99 } } })).args).toEqual(base);
  }));

it('removes an invented value from any depth of what no schema describes', async () => {
  const first = { count: 1, 'ship.to': { userId: 'invented', contact: { email: 'invented', phone: 'real1' } } };
  expect((await merge({}, { first })).args).toEqual({
    first: { count: 1, 'ship.to': { contact: { phone: 'real1' } } },
  });
});
