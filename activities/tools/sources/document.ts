// Reads an API description from a file or a URL, together with the files that it refers to.

import { stat } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { messageOf, UsageError } from '../../../support/errors.js';
import { isObject, numberOrDigits, objectOf, parseExactJson, textOf } from '../../../support/json.js';
import { log } from '../../../support/log.js';
import { readText } from '../../../support/read-text.js';
import type { Credentials } from '../credentials/credentials.js';
import { download, labelOf } from '../http/download.js';

/** Not a property that is itself called `$ref`, which in YAML has a key on its next line. */
const OUTSIDE_REFERENCE = /\$ref["']?\s*:\s*(?![\w-]+:\s)["']?[\w./]/;

const MAX_SIZE = 50 * 1024 * 1024;
const MAX_DEPTH = 200;

const tooLong = (label: string, how = '') =>
  new UsageError(`${label} is over 50 MiB${how}, the limit for an API description.`);

export async function readDocumentFile(file: string): Promise<string> {
  // Reading it says why a file cannot be read.
  const size = (await stat(file).catch(() => undefined))?.size ?? 0;
  if (size > MAX_SIZE) throw tooLong(file);
  return readText(file);
}

export async function parseDocument(label: string, text: string): Promise<unknown> {
  const document = await parseText(label, text);
  requireModest(label, document);
  return document;
}

/** A long integer, as in an enum or a default, is read as its digits, like one among arguments. */
async function parseText(label: string, text: string): Promise<unknown> {
  const json = parseExactJson(text);
  if (json !== undefined) return json;
  // Not JSON, so YAML, whose parser also says where a mistake in JSON is.
  // Version 5 refuses a closing bracket that stands under its key, as in pasted JSON, which API tools accept.
  const { CORE_SCHEMA, load, Type } = await import('js-yaml');
  const scalar = (tag: string, pattern: RegExp, construct?: (source: string) => unknown) =>
    new Type(`tag:yaml.org,2002:${tag}`, { kind: 'scalar', resolve: (source) => pattern.test(source), construct });
  const integer = scalar('int', /^(?:[-+]?\d+|0x[\da-fA-F]+|0o[0-7]+)$/, (source) =>
    /^-?[1-9]\d+$/.test(source) ? numberOrDigits(source) : Number(source),
  );
  const schema = CORE_SCHEMA.extend({ implicit: [integer, scalar('merge', /^<<$/)] });
  const limits = { maxDepth: MAX_DEPTH, maxTotalMergeKeys: 1_000_000 };
  try {
    return load(text, { schema, json: true, ...limits });
  } catch (cause) {
    throw new UsageError(`${label} is not valid JSON or YAML: ${messageOf(cause).split('\n')[0]}`, { cause });
  }
}

/** YAML's aliases let a few lines stand for a value of any size or depth. Each is measured once. */
function requireModest(label: string, document: unknown): void {
  type Extent = { size: number; levels: number };
  const measured = new Map<object, Extent>();
  function extentOf(value: unknown, depth: number): Extent {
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

/** Every `$ref` in the result points within it, or dangles. */
export async function readDocument(url: URL, credentials: Credentials): Promise<unknown> {
  const read = (from: URL) =>
    from.protocol === 'file:' ? readDocumentFile(fileURLToPath(from)) : download(from, credentials);
  const text = await read(url);
  const document = await parseDocument(labelOf(url), text);
  if (!isObject(document) || !OUTSIDE_REFERENCE.test(text)) return document;

  const { $RefParser } = await import('@apidevtools/json-schema-ref-parser');
  const parser = new $RefParser();
  // A file may refer to files, and a URL to its own origin. Neither makes Errand fetch from anywhere else.
  const isNear = (other: URL) => other.protocol === url.protocol && other.host === url.host;
  const near = {
    order: 1,
    canRead: (file: { url: string }) => isNear(new URL(file.url, url)),
    read: async (file: { url: string }) => objectOf(await parseDocument(file.url, await read(new URL(file.url, url)))),
  };
  await parser
    .bundle(url.protocol === 'file:' ? fileURLToPath(url) : url.href, document, {
      continueOnError: true,
      resolve: { file: false, http: false, near },
    })
    .catch(() =>
      log.warn({ document: labelOf(url) }, 'Some $refs lead nowhere; what they describe is left unchecked.'),
    );
  return parser.schema ?? document;
}
