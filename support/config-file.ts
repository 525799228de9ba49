// Reads a configuration file into a plain value, and remembers where in the file each key is.
import { extname } from 'node:path';
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { Path } from './config-faults.js';
import { messageOf, UsageError } from './errors.js';
import { importModule } from './import-module.js';
import { readText } from './read-text.js';

export interface ConfigFile {
  value: unknown;
  /** `file:line:column` of a key, or of the nearest one around it that is there. */
  placeOf(path: Path): string;
}

const MAX_CHARACTERS = 1024 * 1024;

/** What is usually behind a line that does not parse. */
const SLIPS: [sign: RegExp, advice: string][] = [
  [/^```/, 'Remove the Markdown fence.'],
  [/^\s*\/[/*]/, 'A comment starts with #.'],
  [/\u00a0/, 'The line has a no-break space: type a plain one.'],
  [/\$\{|\{\{/, 'Put quotes around a value that holds braces.'],
];

const REWORDED: Record<string, string> = {
  MULTIPLE_DOCS: 'A configuration is one YAML document',
  RESOURCE_EXHAUSTION: 'It nests too deeply',
};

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

/** JSON is YAML too, and this parser also finds a repeated key and gives places. */
function parseYaml(file: string, text: string): ConfigFile {
  const lineCounter = new LineCounter();
  // A pretty error quotes the line, which may hold a secret.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'error' });
  const at = (offset: number) => {
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}`;
  };

  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const [offset] = fault.pos;
    const [line = ''] = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1);
    const [, advice] = SLIPS.find(([sign]) => sign.test(line)) ?? [];
    const problem = REWORDED[fault.code] ?? fault.message;
    throw new UsageError([`${at(offset)}: ${problem.replace(/:.*/s, '')}.`, advice].join(' ').trim());
  }
  if (!document.contents) throw new UsageError(`${file} is empty. To run on the defaults alone, write {} in it.`);
  try {
    return { value: document.toJS(), placeOf: (path) => at(offsetOf(document.contents, path) ?? 0) };
  } catch (cause) {
    throw new UsageError(`${file}: ${messageOf(cause).replace(/:.*/s, '')}.`);
  }
}

function offsetOf(node: unknown, [key, ...rest]: Path): number | undefined {
  const startOf = (found: unknown) => (isNode(found) ? found.range?.[0] : undefined);
  if (isSeq(node) && typeof key === 'number') return offsetOf(node.items[key], rest) ?? startOf(node.items[key]);
  if (!isMap(node)) return undefined;
  const pair = node.items.find((item) => isScalar(item.key) && String(item.key.value) === key);
  return pair && (offsetOf(pair.value, rest) ?? startOf(pair.key));
}
