import { fileURLToPath } from 'node:url';
import { configReads } from './config-reads.js';
import { messageOf, UsageError } from './errors.js';

/** Imports a team's own TypeScript or JavaScript file. In it, `errand` is this copy, wherever that is installed. */
export async function importModule(path: string): Promise<Record<string, unknown>> {
  const { createJiti } = await import('jiti');
  configReads.emit('module', path);
  const alias = { errand: fileURLToPath(new URL('..', import.meta.url)) };
  try {
    return await createJiti(import.meta.url, { alias, interopDefault: false }).import(path);
  } catch (cause) {
    throw new UsageError(`Cannot load ${path}: ${messageOf(cause)}`, { cause });
  }
}
