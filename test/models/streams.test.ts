import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { assembler } from '../../activities/models/assembler.js';
import { chatReader } from '../../activities/models/chat-reader.js';
import { delta, sse } from './wire.js';

function assemble(text, chunkBytes = Number.POSITIVE_INFINITY) {
  const { completion, feed, end } = assembler(chatReader);
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += chunkBytes) feed(bytes.subarray(at, at + chunkBytes));
  end();
  return completion;
}

const fragments = (...list) => sse(...list.map((fragment) => delta({ tool_calls: [fragment] })), delta({}, 'stop'));
const part = (where, name, args) => ({ ...where, function: { name, arguments: args } });

describe('a Chat Completions stream', () => {
  it('gives the same text and calls wherever its bytes are split, with either line ending', () => {
    const pieces = fc.array(fc.string({ unit: 'grapheme' }), { minLength: 1 });
    const property = fc.property(
      pieces,
      pieces,
      fc.integer({ min: 1, max: 40 }),
      fc.boolean(),
      (words, args, size, crlf) => {
        const stream =
          sse(...words.map((content) => delta({ content }))) +
          `: keep-alive\n\n${fragments(...args.map((piece) => part({ index: 0 }, 'look', piece)))}data: [DONE]`;
        expect(assemble(crlf ? stream.replaceAll('\n', '\r\n') : stream, size)).toMatchObject({
          text: words.join(''),
          calls: [{ name: 'look', arguments: args.join('') }],
          finish: 'stop',
        });
      },
    );
    fc.assert(property, { seed: 6 });
  });

  it.each(
    Object.entries({
      'interleaved by index': [
        part({ index: 0 }, 'a', '{'),
        part({ index: 1 }, 'b', '{}'),
        part({ index: 0, id: '' }, '', '}'),
      ],
      'interleaved by id': [part({ id: 'x' }, 'a', '{'), part({ id: 'y' }, 'b', '{}'), part({ id: 'x' }, null, '}')],
      'all at index 0': [part({ index: 0, id: 'x' }, 'a', '{}'), part({ index: 0, id: 'y' }, 'b', '{}')],
      'with neither index nor id': [part({}, 'a', '{'), part({}, null, '}'), part({}, 'b', '{}')],
      'with the same index and id': [part({ index: 0, id: 'x' }, 'a', '{}'), part({ index: 0, id: 'x' }, 'b', '{}')],
      'with objects for arguments': [part({ index: 0 }, 'a', {}), part({ index: 1 }, 'b', {})],
    }),
  )('keeps apart two calls that come %s', (_, list) => {
    expect(assemble(fragments(...list)).calls).toMatchObject([
      { name: 'a', arguments: '{}' },
      { name: 'b', arguments: '{}' },
    ]);
  });

  it('keeps apart calls of one tool that share an index and id, whatever stands in for their arguments', () => {
    const objects = fc.array(fc.dictionary(fc.string(), fc.jsonValue(), { minKeys: 1 }), {
      minLength: 1,
      maxLength: 4,
    });
    const standIns = fc.constantFrom('', '{}', '{ }', 'null', '""', '"{}"', '\n');
    const property = fc.property(
      objects,
      fc.integer({ min: 1, max: 60 }),
      standIns,
      fc.boolean(),
      (list, size, standIn, twice) => {
        const texts = list.map((args) => JSON.stringify(twice ? JSON.stringify(args) : args));
        const pieces = ['', ...texts, ''].join(standIn).match(new RegExp(`[^]{1,${size}}`, 'gu'));
        const sent = pieces.map((piece) => part({ index: 0, id: 'x' }, 'look', piece));
        expect(assemble(fragments(...sent)).calls.map((call) => call.arguments.trim())).toEqual(texts);
      },
    );
    fc.assert(property, { seed: 6 });
  });

  it.each(['{"a":1}{"a":', '{"a":1} and {"a":2}', '{"a":1}}'])('leaves the flawed arguments %s whole', (text) => {
    expect(assemble(fragments(part({ index: 0, id: 'x' }, 'look', text))).calls).toMatchObject([{ arguments: text }]);
  });

  it('is finished by [DONE] where no reason is given, and not by merely ending', () => {
    const text = sse(delta({ content: 'Hi' }, ''));
    expect([assemble(`${text}data: [DONE]\n\n`).finish, assemble(text).finish]).toEqual(['stop', undefined]);
  });

  it('joins signed reasoning into one block, apart from the text', () => {
    const detail = (more) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...more }] });
    const thoughts = ['Let me ', 'see.'].map((text) => delta({ reasoning: text, ...detail({ text }) }));
    expect(
      assemble(sse(...thoughts, delta(detail({ signature: 'sig' })), delta({ content: 'Four' }, 'stop'))),
    ).toMatchObject({
      text: 'Four',
      reasoning: 'Let me see.',
      extras: detail({ text: 'Let me see.', signature: 'sig' }),
    });
  });

  const spoken = (text, size) => {
    const pieces = text.match(new RegExp(`[^]{1,${size}}`, 'gu')) ?? [];
    return assemble(sse(...pieces.map((content) => delta({ content })), delta({}, 'stop')));
  };
  const nearTags = fc.array(fc.constantFrom('<', '</', '<thin', '</think', 'k', ' ', '\n', 'a'));
  const prose = nearTags.map((parts) => parts.join(''));

  it('takes a leading <think> block for reasoning, and leaves other text as it is, wherever it is split', () => {
    const property = fc.property(prose, prose, fc.integer({ min: 1, max: 12 }), (reasoning, text, size) => {
      expect(spoken(text, size)).toMatchObject({ text, reasoning: '' });
      const answer = `Use <think> so: ${text}`;
      expect(spoken(`\n<think>${reasoning}</think>\n\n${answer}`, size)).toMatchObject({ text: answer, reasoning });
      expect(spoken(`<think>${reasoning}`, size)).toMatchObject({ text: '', reasoning });
    });
    fc.assert(property, { seed: 6 });
  });

  it('drops thoughts that the chat template opened', () => {
    expect(spoken('Let me see.\n</think>\n\nFour', 5).text).toBe('Four');
  });

  it('keeps the token counts that come with an error', () => {
    const { completion, feed } = assembler(chatReader);
    const failing = { error: { code: 502 }, usage: { prompt_tokens: 40, completion_tokens: 3 } };
    expect(() => feed(Buffer.from(sse(failing)))).toThrow('stream error 502');
    expect(completion.tokens).toMatchObject({ input: 40, output: 3 });
  });
});
