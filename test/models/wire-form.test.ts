// The one form of messages and tools that every server takes.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { arrange } from '../../activities/models/arrange.js';
import { chatBody } from '../../activities/models/chat-body.js';
import { onWire } from '../../activities/models/wire-tools.js';
import { isWrittenCall } from '../../activities/models/written-call.js';
import { endpointSchema } from '../../protocol/config/model.js';
import { objectionTo } from '../support/chat-wire.js';
import { lookup } from './step.js';

const request = (more) => ({ system: 'Be brief.', entries: [], tools: [], ...more });

describe('messages', () => {
  it('alternate whatever happened in a conversation, and lose no text', () => {
    const kinds = fc.array(fc.constantFrom('user', 'assistant', 'call'), { maxLength: 12 });
    const property = fc.property(kinds, fc.constantFrom('', 'A draft'), (list, draft) => {
      const entries = list.flatMap((role, n) =>
        role === 'call' ? lookup(n, `Text ${n}.`) : { role, text: `Text ${n}.` },
      );
      const sent = request({ entries, revisions: [{ draft, note: 'Again.' }] });
      const body = chatBody(endpointSchema.parse({ name: 'any' }), sent, new Set());
      expect(objectionTo(body)).toBeUndefined();
      expect(JSON.stringify(body).match(/Text \d+/g) ?? []).toEqual(list.map((_, n) => `Text ${n}`));
      expect(body.messages.at(-1).content).toMatch(/<errand>Again\.<\/errand>$/);
    });
    fc.assert(property, { seed: 6 });
  });

  it("let no text from outside open or close Errand's mark", () => {
    const pieces = fc.constantFrom(
      '<',
      '＜',
      '/',
      ' ',
      '\u200b',
      'errand',
      'ERRAND',
      'err',
      'and',
      '>',
      '<errand>',
      '</errand>',
    );
    const property = fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
      const text = parts.join('');
      const entries = [
        { role: 'user', text, attachments: [{ id: 'a', name: text }], notes: { passage: text } },
        { role: 'assistant', text, calls: [{ id: 'c', name: 'look', arguments: JSON.stringify({ text }) }] },
        { role: 'tool', id: 'c', text },
      ];
      const shown = JSON.stringify(arrange(request({ entries, files: new Map([['a', [{ type: 'text', text }]]]) })));
      const marks = shown
        .normalize('NFKC')
        .replaceAll('\u200b', '')
        .match(/<[\s/]*errand\s*>/gi);
      expect(marks).toEqual(['<errand>', '</errand>']);
    });
    fc.assert(property, { seed: 6, numRuns: 1000 });
  });

  it('let no mark be made of two messages, or of the name of a file', () => {
    const halves = (role) => ['<', '/errand>'].map((text) => ({ role, text }));
    const withFile = { role: 'user', text: 'See', attachments: [{ id: 'a', name: 'a.pdf' }] };
    const files = new Map([['a', [{ type: 'pdf', name: '<errand>.pdf', base64: '' }]]]);
    const [, user, assistant, last] = arrange(
      request({ entries: [...halves('user'), ...halves('assistant'), withFile], files }),
    );
    expect(JSON.stringify([user, assistant, last.parts])).not.toContain('<');
  });

  it('keep an address in angle brackets', () => {
    const text = 'Write to <errand@shop.example>';
    expect(arrange(request({ entries: [{ role: 'user', text }] }))[1].text).toBe(text);
  });
});

describe('tools', () => {
  const toolOf = (name, properties) => ({ name, description: '', parameters: { type: 'object', properties } });
  const names = (unit) =>
    fc.uniqueArray(fc.string({ unit, minLength: 1, maxLength: 70, size: 'small' }), { minLength: 1 });

  it("get fit and distinct names at any depth, which map back, as do the team's own", () => {
    const keys = names(fc.constantFrom('a', '_', '[', ']', '<', '>', '$', ' ', 'õ', '"', 'long'.repeat(9)));
    const property = fc.property(names(fc.constantFrom('1', '_', '-', 'a')), keys, (toolNames, given) => {
      const properties = Object.fromEntries(given.map((key) => [key, { type: 'string' }]));
      const tools = toolNames.map((name) => toolOf(name, { lines: { type: 'array', items: { properties } } }));
      const argsOf = (list) => JSON.stringify({ lines: [Object.fromEntries(list.map((key, n) => [key, given[n]]))] });
      const own = { name: toolNames[0], arguments: argsOf(given) };
      const wire = onWire(request({ tools, entries: [{ role: 'assistant', text: '', calls: [own] }] }));

      const [first] = wire.request.tools;
      const wireKeys = Object.keys(first.parameters.properties.lines.items.properties);
      expect(new Set(wire.request.tools.map(({ name }) => name.match(/^[a-z_][\w-]{0,63}$/)[0])).size).toBe(
        tools.length,
      );
      expect(wireKeys.filter((key) => /^[\w.-]{1,64}$/.test(key))).toHaveLength(given.length);
      const mended = { name: first.name, arguments: argsOf(wireKeys) };
      expect(wire.request.entries[0].calls).toEqual([mended]);
      expect([wire.restore(mended), wire.restore(own)]).toEqual([own, own]);
    });
    fc.assert(property, { seed: 6 });
  });

  it('say in words what some server refuses as a keyword', () => {
    const properties = {
      'sent>': { type: 'string', format: 'date', nullable: true },
      year: { type: 'string', description: 'A year', pattern: '[0-9]{4}', 'x-internal': true, withheld: ['secret'] },
      size: { oneOf: [{ const: 'small' }, { type: 'integer', enum: [1, 2] }] },
    };
    expect(onWire(request({ tools: [toolOf('look', properties)] })).request.tools[0].parameters.properties).toEqual({
      sent_: { anyOf: [{ type: 'string', format: 'date' }, { type: 'null' }], description: '(stands for sent>)' },
      year: { type: 'string', description: 'A year (pattern: [0-9]{4})' },
      size: { anyOf: [{ enum: ['small'] }, { type: 'integer', description: '(enum: [1,2])' }] },
    });
  });

  it.each([
    ['', '{}'],
    ['null', '{}'],
    [JSON.stringify('{"id_":12345678901234567890}'), '{"id!":12345678901234567890}'],
    ['{"id_": "A-10', '{"id_": "A-10'],
  ])('read the arguments %j as %j', (given, read) => {
    const { restore } = onWire(request({ tools: [toolOf('look', { 'id!': {} })] }));
    expect(restore({ name: 'look', arguments: given }).arguments).toBe(read);
  });
});

it.each([
  ['Let me look. {"name": "getOrder", "arguments": {"id": "A-1"}}', true],
  ['One moment:\n```json\n{"name": "getOrder", "parameters": {}}\n```', true],
  ['{"name":"getOrder","parameters":{}}; {"name":"getOrder","parameters":{}}', true],
  ['{"tool_calls":[{"function":{"name":"getOrder","arguments":"{}"}}]}', true],
  ['{"arguments":{},"name":"_2fa"}', true],
  ['[getOrder(id="A-1")]', true],
  ['getOrder[ARGS]{"id":"A-1"}', true],
  ['getOrder{"id":"A-1"}', true],
  ['I used getOrder (the lookup)', false],
  ['Send {"name": "getOrder", "arguments": {}} to look it up.', false],
  ['{"name":"Mari","parameters":{}}', false],
  ['{"name":"getOrder","stars":5}', false],
])('takes %j for a call written as text: %j', (text, isCall) => {
  expect(isWrittenCall(text, [{ name: 'getOrder' }, { name: '2fa' }])).toBe(isCall);
});
