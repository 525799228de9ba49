// Reads a configuration file into a plain value, and remembers where in the file each key is.
import { extname } from 'node:path';
import type { Path } from './config-faults.js';
import { MAX_CHARACTERS, parseYaml } from './config-yaml.js';
import { UsageError } from './errors.js';
import { importModule } from './import-module.js';
import { readText } from './read-text.js';

export interface ConfigFile {
  value: unknown;
  /** `file:line:column` of a key, or of the nearest one around it that is there. */
  placeOf(path: Path): string;
}

export async function readConfigFile(file: string): Promise<ConfigFile> {
  const text = await readText(file);
  if (text.length > MAX_CHARACTERS) throw new UsageError(`${file} is over 1 MiB, the limit for a configuration.`);
  return /^\.[cm]?[jt]s$/i.test(extname(file)) ? importCode(file) : parseYaml(file, text.replace(/\r\n?/g, '\n'));
}

async function importCode(file: string): Promise<ConfigFile> {
  const exports = await importModule(file);
  if (!exports.default) throw new UsageError(`${file} exports nothing. Write: export default defineConfig({ … })`);
  return { value: await exports.default, placeOf: () => file };
}
