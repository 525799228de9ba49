import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { showProgress } from '../../cli/replay/progress.js';
import { compare, isSubset } from '../../replay/compare.js';
import { checkFile, parseScript, readScripts } from '../../replay/read.js';
import { UsageError } from '../../support/errors.js';
import { makeFolder } from '../support/index.js';

const SEEDED = { seed: 9, numRuns: 60 };

function fileWith(text: string) {
  const { dir, remove } = makeFolder({ 'batch.jsonl': text });
  onTestFinished(remove);
  return join(dir, 'batch.jsonl');
}

it('reads the same conversations whatever the line endings, blank lines and byte order mark', async () => {
  const texts = fc.array(fc.string({ unit: 'binary' }), { minLength: 1 });
  const ending = fc.constantFrom('\n', '\r\n', '\r\n\r\n', ' \n\t\n');
  const property = fc.asyncProperty(texts, ending, fc.constantFrom('', '\ufeff'), async (texts, ending, mark) => {
    const path = fileWith(mark + texts.map((text) => JSON.stringify({ turns: [{ text }] })).join(ending));
    const read = [];
    for await (const { script } of readScripts(path, () => false)) read.push(...script.turns);
    expect(read).toEqual(texts.map((text) => ({ text })));
  });
  await fc.assert(property, SEEDED);
});

it('refuses any other line with a message for the user', () => {
  const property = fc.property(fc.oneof(fc.string(), fc.json()), (text) => {
    expect(() => parseScript(text)).toThrow(UsageError);
  });
  fc.assert(property, SEEDED);
});

it.each([
  ['{"id":', /line 3: It is not JSON/],
  ['{"turns":[]}', /line 3: turns: must hold at least one turn/],
  ['{"version":2,"turns":[{"text":"a"}]}', /line 3: version: .*newer Errand/],
  ['{"turns":[{"text":"a"},{"text":"b","expects":{}}]}', /line 3: turn 2: .*"expects"/],
  ['{"turns":[{"text":"a","expect":{"kind":"anwser"}}]}', /turn 1: expect.kind: .*"answer"/],
  ['{"turns":[{"text":"a","at":"2027-03-05T10:00:00"}]}', /turn 1: at: must be a time with its zone/],
  ['{"turns":[{"signal":"approve"}]}', /turn 1: signal: must be message, decision/],
])('names the line and the fault of %s', async (line, message) => {
  await expect(checkFile(fileWith(`{"turns":[{"text":"a"}]}\n\n${line}`))).rejects.toThrow(message);
});

it('takes lists whole and in any order, and objects in part', () => {
  const property = fc.property(fc.array(fc.jsonValue()), (list) => {
    expect(isSubset({ list }, { list: list.toReversed(), more: 1 })).toBe(true);
    expect(isSubset({ list }, { list: [...list, 1] })).toBe(false);
  });
  fc.assert(property, SEEDED);
  expect(isSubset([{}, { a: 1 }], [{ a: 1 }, { a: 2 }])).toBe(true);
});

const call = { tool: 'getOrder', args: { orderId: 'A-1001' } };
const answered = { kind: 'answer', missing: [], calls: [call], pending: [] };

it.each([
  [undefined, {}],
  ['other tool', { calls: [{ ...call, tool: 'listOrders' }] }],
  ['other arguments', { calls: [{ ...call, args: { ...call.args, full: true } }] }],
  ['extra call', { calls: [call, call] }],
  ['missing call', { calls: [] }],
  ['extra question', { kind: 'question', missing: ['orderId'], calls: [] }],
  ['extra confirmation', { kind: 'confirmation', calls: [], pending: [call] }],
])('calls a difference %s', (kind, change) => {
  expect(compare(answered, { ...answered, ...change }, { wholeArgs: true })?.kind).toBe(kind);
});

it('draws a progress bar only on a terminal', () => {
  const drawn = (isTTY: boolean) => {
    let text = '';
    showProgress(4, 2, { isTTY, write: (more) => (text += more) });
    return text;
  };
  expect(drawn(true)).toMatch(/█{12}░{12} 2 of 4/);
  expect(drawn(false)).toBe('');
});
