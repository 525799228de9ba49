// Parses the JSON or YAML of an API description. What a parser would lose without a word is kept or refused.
import { parse } from 'lossless-json';
import { messageOf, UsageError } from '../../../support/errors.js';
import { type JsonObject, numberOrDigits, parseExactJson, textOf } from '../../../support/json.js';

export const MAX_SIZE = 50 * 1024 * 1024;
const MAX_DEPTH = 200;

export const tooLong = (label: string, how = '') =>
  new UsageError(`${label} is over 50 MiB${how}, the limit for an API description.`);

/** A long integer, as in an enum or a default, is read as its digits, like one among arguments. */
export async function parseDocument(label: string, text: string): Promise<unknown> {
  const json = parseExactJson(text);
  // What is not JSON is YAML, whose parser also says where a mistake in JSON is.
  const document = json === undefined ? await parseYaml(label, text) : json;
  requireModest(label, document);
  if (json === undefined) return settle(document);
  parse(text, null, {
    onDuplicateKey({ position }) {
      throw repeatedKey(label, text, position);
    },
  });
  return json;
}

const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length;

function repeatedKey(label: string, text: string, offset: number): UsageError {
  const [key] = /[^"'\n]{0,200}?(?=["']|:\s|:$)|/m.exec(text.slice(offset, offset + 210).replace(/^["']/, '')) ?? [];
  const problem = `the key "${key}" stands twice in one object, and the first would be lost. Join the two, or remove one.`;
  return new UsageError(`${label}, line ${lineAt(text, offset)}: ${problem}`);
}

/** An unquoted scalar whose value would be written another way, such as 01234, 1.10 or True. It may be meant as text. */
class Unquoted extends String {
  readonly value: unknown;

  constructor(text: string, value: unknown) {
    super(text);
    this.value = value;
  }
}

const SCALARS: [tag: string, pattern: RegExp, read: (text: string) => unknown][] = [
  ['bool', /^(?:true|True|TRUE|false|False|FALSE)$/, (text) => /^t/i.test(text)],
  [
    'int',
    /^(?:[-+]?\d+|0x[\da-fA-F]+|0o[0-7]+)$/,
    (text) => (/^-?[1-9]\d+$/.test(text) ? numberOrDigits(text) : Number(text)),
  ],
  ['float', /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$/, Number],
  ['merge', /^<<$/, String],
];

async function parseYaml(label: string, text: string): Promise<unknown> {
  refuseJsonComments(label, text);
  // Version 5 refuses a closing bracket that stands under its key, as in pasted JSON, which API tools accept.
  const { CORE_SCHEMA, load, Type, YAMLException } = await import('js-yaml');
  const implicit = SCALARS.map(
    ([tag, pattern, read]) =>
      new Type(`tag:yaml.org,2002:${tag}`, {
        kind: 'scalar',
        resolve: (source) => pattern.test(source),
        construct(source: string) {
          const value = read(source);
          return String(value) === source ? value : new Unquoted(source, value);
        },
      }),
  );
  const limits = { maxDepth: MAX_DEPTH, maxTotalMergeKeys: 1_000_000 };
  try {
    return load(text, { schema: CORE_SCHEMA.extend({ implicit }), ...limits });
  } catch (cause) {
    const isRepeat = cause instanceof YAMLException && cause.reason === 'duplicated mapping key';
    if (isRepeat) throw repeatedKey(label, text, cause.mark.position);
    throw new UsageError(`${label} is not valid JSON or YAML: ${messageOf(cause).split('\n')[0]}${pasteAdvice(text)}`, {
      cause,
    });
  }
}

/** What pasting from a page or a chat leaves behind, and the parser's own message does not name. */
function pasteAdvice(text: string): string {
  if (/^\s*```/.test(text)) return '. Remove the Markdown fence.';
  const offset = text.search(/(?:^ *|^ *-|:)\u00a0/m);
  return offset < 0 ? '' : `. Line ${lineAt(text, offset)} has a no-break space: type a plain one.`;
}

/** YAML would read such a comment as the start of the next key, and so lose that key. */
function refuseJsonComments(label: string, text: string): void {
  if (!/^\s*(?:[[{]|\/[/*])/.test(text)) return;
  const bare = text.replace(/"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?/g, '""');
  const offset = bare.search(/(?<![^\s,"{}[\]])\/[/*]/);
  if (offset >= 0) throw new UsageError(`${label}, line ${lineAt(bare, offset)}: JSON has no comments. Remove it.`);
}

/** Replaces each `Unquoted` by its text or its value, as the key and the `type` beside it ask. */
function settle(document: unknown): unknown {
  const seen = new Set<object>();
  function visit(value: unknown, key: string, owner: JsonObject): unknown {
    if (value instanceof Unquoted) return isText(value, key, owner) ? String(value) : value.value;
    // A list is copied, since an alias may put it beside another type.
    if (Array.isArray(value)) return value.map((item) => visit(item, key, owner));
    if (typeof value !== 'object' || value === null || seen.has(value)) return value;
    seen.add(value);
    const object = value as JsonObject;
    for (const name of Object.keys(object)) object[name] = visit(object[name], name, object);
    return object;
  }
  return visit(document, '', {});
}

function isText(scalar: Unquoted, key: string, { type }: JsonObject): boolean {
  if (/^(name|operationId|summary|description|title|pattern|tags)$/i.test(key)) return true;
  if (!/^(default|enum|const|examples?)$/i.test(key)) return false;
  if (type !== undefined) return [type].flat().some((each) => /^string$/i.test(textOf(each)));
  // A default is converted to its parameter's type later, wherever that is given.
  return /^(0\d|\+)/.test(String(scalar)) || (/^default$/i.test(key) && typeof scalar.value === 'number');
}

/** YAML's aliases let a few lines stand for a value of any size or depth. Each is measured once. */
function requireModest(label: string, document: unknown): void {
  type Extent = { size: number; levels: number };
  const measured = new Map<object, Extent>();
  function extentOf(value: unknown, depth: number): Extent {
    if (value instanceof Unquoted) return { size: value.length + 1, levels: 0 };
    if (typeof value !== 'object' || value === null) return { size: textOf(value).length + 1, levels: 0 };
    const known = measured.get(value);
    if (depth + (known?.levels ?? 1) > MAX_DEPTH) {
      throw new UsageError(`${label} nests more than ${MAX_DEPTH} levels deep, the limit for an API description.`);
    }
    if (known) return known;
    const extent = { size: Array.isArray(value) ? 1 : Object.keys(value).join().length + 1, levels: 1 };
    for (const child of Object.values(value)) {
      const { size, levels } = extentOf(child, depth + 1);
      extent.size += size;
      extent.levels = Math.max(extent.levels, levels + 1);
    }
    if (extent.size > MAX_SIZE) throw tooLong(label, ' with its aliases written out');
    measured.set(value, extent);
    return extent;
  }
  extentOf(document, 0);
}
