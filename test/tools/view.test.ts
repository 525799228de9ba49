import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { readResultTool, viewOf } from '../../activities/tools/view.js';
import { openStore } from '../../store/open.js';
import { makeFolder } from '../support/folder.js';
import { callContext } from './setup.js';

const orders = Array.from({ length: 5000 }, (_, id) => ({ id, note: `order number ${id}` }));
const body = `{"orders":${JSON.stringify(orders)},"next":9007199254740993}`;

it('shows a result that fits as it is', () => {
  expect(viewOf('{ "a": 1.0 }', { callId: 'c', maxChars: 12 })).toBe('{ "a": 1.0 }');
});

it('keeps whole records, and the small fields after a long list', () => {
  const [note, view] = viewOf(body, { callId: 'call-7', maxChars: 1000 }).split('\n');
  expect(note).toMatch(/Shortened.*read_result.*call-7/);
  expect(view).toMatch(
    /^{"orders":\[{"id":0,"note":"order number 0"},.*"},"… 49\d\d more items"\],"next":9007199254740993}$/,
  );
});

it('gives JSON within the limit, whatever the shape', () => {
  const value = fc.array(fc.jsonValue({ depthSize: 'large', stringUnit: 'binary' }), { size: 'medium' });
  const long = fc.dictionary(fc.string(), fc.oneof(value, fc.string({ size: 'large', unit: 'binary' })));
  fc.assert(
    fc.property(long, fc.integer({ min: 200, max: 3000 }), (json, maxChars) => {
      const view = viewOf(JSON.stringify(json), { callId: 'c', maxChars });
      expect(view.length).toBeLessThanOrEqual(maxChars);
      expect(JSON.parse(view.replace(/^\[Shortened.*\n/, ''))).toBeTypeOf('object');
    }),
    { seed: 6, numRuns: 30 },
  );
});

it('shortens a result of any depth', () => {
  expect(viewOf('['.repeat(50_000) + ']'.repeat(50_000), { callId: 'c', maxChars: 20_000 })).toContain('nested deeper');
});

it('keeps the spelling of every number', () => {
  const number = fc.stringMatching(/^-?[1-9]\d{0,20}(\.\d{1,20})?([eE][+-]?\d{1,3})?$/);
  fc.assert(
    fc.property(number, (digits) => {
      const view = viewOf(`{"n": ${digits} ,"rest":"${'x'.repeat(500)}"}`, { callId: 'c', maxChars: 400 });
      expect(view).toContain(`{"n":${digits},`);
    }),
    { seed: 7, numRuns: 300 },
  );
});

async function readerOf(stored) {
  const folder = makeFolder();
  const store = await openStore({ dataDir: folder.dir });
  onTestFinished(() => store.close().then(folder.remove));
  await store.conversations.ensure('c1', 'run');
  const call = {
    callId: 'big',
    conversationId: 'c1',
    tool: 't',
    args: {},
    signature: 's',
    effect: 'write',
    cached: false,
    at: 0,
  };
  await store.calls.claim({ ...call, status: 'sending' });
  await store.calls.finish('big', { status: 'ok', body: stored });
  return (args, context = {}) => readResultTool(store).run({ callId: 'big', ...args }, callContext(context));
}

it('reads on by path, offset and search, in its own conversation only', async () => {
  const read = await readerOf(body);
  expect((await read({ path: '/orders/4321/note' })).body).toBe('order number 4321');
  expect((await read({ path: 'orders', offset: 1000 })).body).toMatch(
    /^"1000": {"id":1000,.*go on with offset 1\d{3}\.\]$/s,
  );
  expect((await read({ search: 'NUMBER 4999' })).body).toContain('{"id":4999,');
  expect((await read({ path: '/nothing' })).ok).toBe(false);
  expect((await read({}, { conversationId: 'c2' })).ok).toBe(false);
});

it('pages through text without losing any', async () => {
  const text = '🚲 ride\n'.repeat(2500);
  const read = await readerOf(text);
  let whole = '';
  while (whole.length < text.length)
    whole += (await read({ offset: whole.length })).body.replace(/\n\[\d+ more.*$/, '');
  expect(whole).toBe(text);
});
