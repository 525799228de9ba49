// Reads a file of conversations a line at a time, so that its size does not matter.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { z } from 'zod';
import { type Script, scriptSchema } from '../protocol/replay.js';
import { messageOf, UsageError } from '../support/errors.js';
import { parseExactJson } from '../support/json.js';
import { oneLine } from '../support/print.js';
import type { Line } from './playback.js';

const MAX_FAULTS = 10;

/** Refuses a file with any bad line. `hash` is equal for files with the same conversations on the same lines. */
export async function checkFile(path: string): Promise<{ total: number; hash: string }> {
  const hash = createHash('sha256');
  const faults: string[] = [];
  let total = 0;
  for await (const { number, text } of linesOf(path)) {
    total++;
    hash.update(`${number} ${text}\n`);
    try {
      parseScript(text);
    } catch (error) {
      if (faults.push(`${path}, line ${number}: ${oneLine(messageOf(error))}`) === MAX_FAULTS) break;
    }
  }
  if (faults.length > 0) throw new UsageError(`${faults.join('\n')}\nNothing was replayed.`);
  if (total === 0) throw new UsageError(`${path} holds no conversation.`);
  return { total, hash: hash.digest('hex') };
}

export async function* readScripts(path: string, isDone: (line: number) => boolean): AsyncGenerator<Line> {
  for await (const { number, text } of linesOf(path)) if (!isDone(number)) yield { number, script: parseScript(text) };
}

export function parseScript(text: string): Script {
  const value = parseExactJson(text);
  if (value === undefined) throw new UsageError('It is not JSON. Each conversation takes one whole line.');
  const { data, error } = scriptSchema.safeParse(value);
  if (error) throw new UsageError(error.issues.slice(0, 3).map(inWords).join('; '));
  return data;
}

/** People count turns from 1. */
function inWords({ path, message }: z.core.$ZodIssue): string {
  const [key, index, ...rest] = path;
  const place = key === 'turns' && typeof index === 'number' ? [`turn ${index + 1}`, rest.join('.')] : [path.join('.')];
  return [...place, message].filter(Boolean).join(': ');
}

/** The lines that are not blank. */
async function* linesOf(path: string): AsyncGenerator<{ number: number; text: string }> {
  let number = 0;
  let line = '';
  for await (const chunk of textOf(path)) {
    const pieces = chunk.split('\n');
    const rest = pieces.pop();
    for (const piece of pieces) {
      const text = (line + piece).trim();
      line = '';
      number++;
      if (text) yield { number, text };
    }
    line += rest;
  }
}

async function* textOf(path: string): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    if (!(await stat(path)).isFile()) throw new Error('it is read twice, so it must be a plain file');
    for await (const bytes of createReadStream(path)) yield decoder.decode(bytes, { stream: true });
    yield `${decoder.decode()}\n`;
  } catch (cause) {
    if (cause instanceof TypeError) throw new UsageError(`${path} is not UTF-8 text. Save it as UTF-8.`, { cause });
    throw new UsageError(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}
