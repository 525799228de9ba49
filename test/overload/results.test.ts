import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { compileExpression } from '../../activities/language/expression.js';
import { linePacker } from '../../activities/tools/sources/mcp/digits.js';
import { hasTooManyValues } from '../../support/json.js';
import { parseConfig } from '../../support/load-config.js';
import { Marker, TooMuchToMark } from '../../support/personal/marker.js';
import { calls, respond, stage } from '../support/index.js';
import { catalogOf, served } from '../tools/setup.js';

const listOf = (length, item) => `[${Array.from({ length }, (_, at) => item(at))}]`;
const WIDE = `{${Array.from({ length: 500_001 }, (_, at) => `"k${at}":1`)}}`;
const SHAPES = { wide: WIDE, deep: '['.repeat(500_001) + ']'.repeat(500_001), long: listOf(500_001, () => 1) };
const answering = (status, body) => (response) =>
  respond(response, status, body, { 'content-type': 'application/json' });

it('counts the items and fields of any JSON, and nothing in its strings', () => {
  const countOf = (value) =>
    typeof value === 'object' && value !== null
      ? Object.values(value).reduce((sum, child) => sum + 1 + countOf(child), 0) || 1
      : 0;
  const isCounted = (value) => {
    const [text, count] = [`Said: "so, ${JSON.stringify([value])}`, countOf([value])];
    return hasTooManyValues(text, count - 1) && !hasTooManyValues(text, count);
  };
  fc.assert(fc.property(fc.jsonValue(), isCounted), { seed: 24 });
});

describe('a result with too many values', () => {
  it.each(Object.keys(SHAPES))('fails a read, and leaves a write ok with no body: %s', async (shape) => {
    const { run } = await served({ answer: answering(200, SHAPES[shape]) });
    expect((await run('read')).fault).toMatchObject({ kind: 'too_large', transient: false });
    expect(await run('write')).toMatchObject({ ok: true, body: '' });
  });

  it('leaves a write in doubt if its body might report a failure', async () => {
    const inBody = await served({ answer: answering(200, `{"ok":false,"rows":${WIDE}}`) });
    const byOverride = await served({
      answer: answering(200, WIDE),
      overrides: { write: { failed: 'result.k1 = 1' } },
    });
    for (const { run } of [inBody, byOverride]) expect((await run('write')).fault.mayHaveActed).toBe(true);
  });

  it('keeps the status of a refusal', async () => {
    const { run } = await served({ answer: answering(409, WIDE) });
    const detail = 'The error is too long to show.';
    expect((await run('write')).fault).toMatchObject({ httpStatus: 409, mayHaveActed: false, detail });
  });

  it('is refused from a code tool too', async () => {
    const { run } = await catalogOf({
      tools: [{ code: { name: 'all', description: 'All', readOnly: true, run: () => WIDE } }],
    });
    expect((await run('all')).fault.kind).toBe('too_large');
  });

  it("never reaches the MCP client's parser", () => {
    let refused = 0;
    const pack = linePacker(() => refused++);
    expect([pack(`{"result":{"structuredContent":${WIDE},"id":7}}\n`), refused]).toEqual(['\n', 1]);
  });

  it("fails only its own MCP call, in whichever order the server writes a response's fields", () => {
    const fields = ['"jsonrpc": "2.0"', '"id": 7', `"result": {"id": 8, "structuredContent": ${WIDE}, "id": 9}`];
    const failsOwnCall = (order) => JSON.parse(linePacker(expect.unreachable)(`{${order.join(', ')}}\n`)).id === 7;
    fc.assert(fc.property(fc.shuffledSubarray(fields, { minLength: 3 }), failsOwnCall), { seed: 24, numRuns: 20 });
  });
});

it('lets timers run while an expression goes through a large result', async () => {
  const evaluate = await compileExpression('project', '$sum($.(n * 2))');
  let ticks = 0;
  const timer = setInterval(() => ticks++, 1);
  const sum = await evaluate(Array(100_000).fill({ n: 1 })).finally(() => clearInterval(timer));
  expect([sum, ticks > 0]).toEqual([200_000, true]);
});

describe('marking a large result', () => {
  const marker = () => new Marker(parseConfig({ private: { email: {} } }, '.', {}).private, [], () => false);
  const emails = (count) => listOf(count, (at) => `"user${at}@example.com"`);

  it('lets timers run meanwhile', async () => {
    let ticks = 0;
    const timer = setInterval(() => ticks++, 1);
    const marked = await marker().result(emails(90_000));
    clearInterval(timer);
    expect(ticks).toBeGreaterThan(0);
    expect(marked).toBe(listOf(90_000, (at) => `"[email#${at + 1}]"`));
  });

  it('refuses what it cannot do in slices, or could not keep', async () => {
    for (const body of ['word '.repeat(400_001), emails(100_001)]) {
      await expect(marker().result(body)).rejects.toThrow(TooMuchToMark);
    }
  });
});

it('tells the model that a result is too large to mark, and asks the API once', async () => {
  const errand = await stage({ config: { private: { email: {} } } });
  onTestFinished(errand.stop);
  errand.shop.on('getOrder', { body: { log: 'word '.repeat(400_001) } });
  errand.model.when('Where', calls('getOrder', { orderId: 'A-1001' }));
  const reply = await errand.chat().say('Where is A-1001?');
  expect(reply).toMatchObject({ calls: [{ status: 'failed' }], text: expect.stringContaining('2 million characters') });
  expect(errand.shop.received('getOrder')).toHaveLength(1);
});
