// Reads an API description from a file or a URL, together with the files that it refers to.

import { stat } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { isObject, objectOf } from '../../../support/json.js';
import { log } from '../../../support/log.js';
import { readText } from '../../../support/read-text.js';
import type { Credentials } from '../credentials/credentials.js';
import { download, labelOf } from '../http/download.js';
import { MAX_SIZE, parseDocument, tooLong } from './parse-document.js';

/** Not a property that is itself called `$ref`, which in YAML has a key on its next line. */
const OUTSIDE_REFERENCE = /\$ref["']?\s*:\s*(?![\w-]+:\s)["']?[\w./]/;

export async function readDocumentFile(file: string): Promise<string> {
  // Reading it says why a file cannot be read.
  const size = (await stat(file).catch(() => undefined))?.size ?? 0;
  if (size > MAX_SIZE) throw tooLong(file);
  return readText(file);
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
