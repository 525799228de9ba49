// Reads an API description from a file or a URL, together with the files that it refers to.

import { fileURLToPath } from 'node:url';
import { messageOf, UsageError } from '../../../support/errors.js';
import { isObject, objectOf } from '../../../support/json.js';
import { log } from '../../../support/log.js';
import { readText } from '../../../support/read-text.js';
import type { Credentials } from '../credentials/credentials.js';
import { download, labelOf } from '../http/download.js';

/** Not a property that is itself called `$ref`, which in YAML has a key on its next line. */
const OUTSIDE_REFERENCE = /\$ref["']?\s*:\s*(?![\w-]+:\s)["']?[\w./]/;

export async function parseDocument(label: string, text: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    // Not JSON, so YAML, whose parser also says where a mistake in JSON is.
    const { CORE_SCHEMA, load, mergeTag } = await import('js-yaml');
    try {
      return load(text, { schema: CORE_SCHEMA.withTags(mergeTag), json: true });
    } catch (cause) {
      throw new UsageError(`${label} is not valid JSON or YAML: ${messageOf(cause).split('\n')[0]}`, { cause });
    }
  }
}

/** Every `$ref` in the result points within it, or dangles. */
export async function readDocument(url: URL, credentials: Credentials): Promise<unknown> {
  const read = (from: URL) => (from.protocol === 'file:' ? readText(fileURLToPath(from)) : download(from, credentials));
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
