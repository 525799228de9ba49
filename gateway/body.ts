import { isUtf8 } from 'node:buffer';
import type { z } from 'zod';
import { parseOrRefuse } from '../client/prepare.js';
import { parseExactJson } from '../support/json.js';
import type { Exchange } from './context.js';
import { Problem } from './problem.js';

/** Room for a message's uploads in base64. */
export const MAX_BODY_BYTES = 16 * 1024 * 1024;
/** Deeper JSON overflows the stack of whatever walks it next. */
const MAX_DEPTH = 100;
/** A schema spends time and memory on every faulty value, and a body has room for millions. */
const MAX_VALUES = 200_000;

const utf8 = new TextDecoder();

export const readBody = async <T>(c: Exchange, schema: z.ZodType<T>) => parseOrRefuse(schema, await readJson(c));

/** An empty body is `{}`. The content type is not consulted, so that `curl -d` works as typed. */
export async function readJson(c: Exchange, limit = MAX_BODY_BYTES): Promise<unknown> {
  const bytes = await readBytes(c, limit);
  const text = utf8.decode(bytes) || '{}';
  checkShape(text);
  const value = isUtf8(bytes) ? parseExactJson(text) : undefined;
  if (value === undefined) throw new Problem('malformed', 'The body is not JSON in UTF-8.');
  return value;
}

function readBytes({ env: { incoming } }: Exchange, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = () => reject(new Problem('too_large', `The body is over the limit of ${limit / 2 ** 20} MiB.`));
    if (Number(incoming.headers['content-length']) > limit) return refuse();
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > limit) refuse();
      else chunks.push(chunk);
    });
    incoming.on('end', () => resolve(Buffer.concat(chunks)));
    incoming.on('error', () => reject(new Problem('malformed', 'The body was cut short.')));
  });
}

/** Goes by the punctuation alone, since parsing millions of values would stall the gateway for seconds. */
export function checkShape(json: string): void {
  let depth = 0;
  let values = 0;
  let quoted = false;
  for (let at = 0; at < json.length; at++) {
    const mark = json[at];
    if (mark === '\\') at++;
    if (mark === '"') quoted = !quoted;
    if (quoted) continue;
    const opens = mark === '[' || mark === '{';
    if (mark === ']' || mark === '}') depth--;
    if (opens && ++depth > MAX_DEPTH) throw new Problem('malformed', `The body nests deeper than ${MAX_DEPTH} levels.`);
    if ((opens || mark === ',') && ++values > MAX_VALUES) {
      throw new Problem('too_large', `The body holds more than ${MAX_VALUES} values.`);
    }
  }
}
