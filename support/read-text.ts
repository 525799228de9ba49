import { readFile } from 'node:fs/promises';
import { configReads } from './config-reads.js';
import { messageOf, UsageError } from './errors.js';

/** Reads a file that a person wrote, as UTF-8 with or without a byte order mark. */
export async function readText(path: string): Promise<string> {
  configReads.emit('path', path);
  const bytes = await readFile(path).catch((cause: unknown) => {
    throw new UsageError(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  });
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new UsageError(`${path} is not UTF-8 text. Save it as UTF-8.`, { cause });
  }
}
