// Whether recorded streams of real providers assemble to their expected values, wherever their bytes are split.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { assembler } from '../../activities/models/assembler.js';
import { chatReader } from '../../activities/models/chat-reader.js';
import { ModelFailure } from '../../activities/models/failure.js';
import { readText } from '../../support/read-text.js';
import { type Row, shareOf } from './data.js';

const CHUNK_BYTES = [1, 2, 3, 5, 7, 13, 64, 100, 1000, 4096, Number.POSITIVE_INFINITY];

interface Expected {
  file: string;
  text: string;
  reasoning: boolean;
  toolCalls: object[];
  finishReason: string;
  usage: { prompt_tokens: number; total_tokens: number };
  error?: object;
}

function assemble(bytes: Buffer, chunkBytes: number) {
  const { completion, feed } = assembler(chatReader);
  let error: unknown;
  try {
    for (let at = 0; at < bytes.length; at += chunkBytes) feed(bytes.subarray(at, at + chunkBytes));
  } catch (failure) {
    if (!(failure instanceof ModelFailure)) throw failure;
    error = JSON.parse(failure.complaint);
  }
  const { text, reasoning, calls, finish, tokens } = completion;
  return {
    text,
    reasoning: reasoning !== '',
    toolCalls: calls.map(({ id, name, arguments: args }) => ({ id, name, arguments: JSON.parse(args) })),
    finishReason: finish === 'stop' && calls.length > 0 ? 'tool_calls' : finish,
    tokens: [tokens?.input, tokens?.output],
    error,
  };
}

export async function run(dataFolder: string): Promise<Row[]> {
  const folder = join(dataFolder, 'streams');
  const cases: Expected[] = JSON.parse(await readText(join(folder, 'expected.json')));
  const results = cases.map(async ({ file, text, reasoning, toolCalls, finishReason, usage, error }) => {
    const bytes = await readFile(join(folder, file));
    // Errand counts reasoning as output, also where a provider has it in the total alone.
    const tokens = [usage.prompt_tokens, usage.total_tokens - usage.prompt_tokens];
    const expected = { text, reasoning, toolCalls, finishReason, tokens, error };
    return CHUNK_BYTES.every((size) => isDeepStrictEqual(assemble(bytes, size), expected));
  });
  const measure = `assembled as expected at each of ${CHUNK_BYTES.length} chunk sizes, from 1 byte up`;
  return [{ data: 'streams', measure, value: shareOf(await Promise.all(results)) }];
}
