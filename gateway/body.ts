import type { z } from 'zod';
import { parseOrRefuse } from '../client/prepare.js';
import { parseExactJson } from '../support/exact-json.js';
import type { Exchange } from './context.js';
import { Problem } from './problem.js';

/** Room for a message's uploads in base64. */
export const MAX_BODY_BYTES = 16 * 1024 * 1024;
/** Deeper JSON overflows the stack of whatever walks it next. */
const MAX_DEPTH = 100;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export const readBody = async <T>(c: Exchange, schema: z.ZodType<T>) => parseOrRefuse(schema, await readJson(c));

/** An empty body is `{}`. The content type is not consulted, so that `curl -d` works as typed. */
export async function readJson(c: Exchange, limit = MAX_BODY_BYTES): Promise<unknown> {
  const bytes = await readBytes(c, limit);
  let value: unknown;
  try {
    value = bytes.length === 0 ? {} : parseExactJson(utf8.decode(bytes));
  } catch {
    throw new Problem('malformed', 'The body is not JSON in UTF-8.');
  }
  if (isDeeper(value, MAX_DEPTH)) throw new Problem('malformed', `The body nests deeper than ${MAX_DEPTH} levels.`);
  return value;
}

function readBytes({ env: { incoming } }: Exchange, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = () => reject(new Problem('too_large', `The body is over the limit of ${limit} bytes.`));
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

const isDeeper = (value: unknown, depth: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth === 0 || Object.values(value).some((child) => isDeeper(child, depth - 1)));
