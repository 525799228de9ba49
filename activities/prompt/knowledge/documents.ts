// Reads a knowledge folder as text.
import { readdir, readFile, stat } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { configReads } from '../../../support/config-reads.js';
import { messageOf, UsageError } from '../../../support/errors.js';
import { log } from '../../../support/log.js';
import { readText } from '../../../support/read-text.js';

export interface Document {
  /** How it is cited: its path within the folder, and the page of a PDF. */
  source: string;
  text: string;
  markdown: boolean;
}

const MAX_FILE_MB = 50;
/** The index is held in memory and built at each start. */
const MAX_TEXT_MB = 20;
const READABLE = /\.(md|markdown|txt|pdf)$/i;
const HIDDEN = /(^|\/)\./;

async function readPdf(path: string, name: string): Promise<Document[]> {
  const { extractText, getDocumentProxy } = await import('unpdf');
  try {
    const pdf = await getDocumentProxy(new Uint8Array(await readFile(path)), { verbosity: 0 });
    const { text: pages } = await extractText(pdf).finally(() => pdf.destroy());
    if (!pages.join('').trim()) log.warn({ file: name }, 'A PDF in the knowledge folder has no text. A scan needs OCR');
    return pages.map((text, n) => ({ source: `${name}, p. ${n + 1}`, text, markdown: false }));
  } catch (cause) {
    throw new UsageError(`Cannot read ${path} as a PDF: ${messageOf(cause)}`, { cause });
  }
}

async function readDocuments(folder: string, name: string): Promise<Document[]> {
  const path = join(folder, name);
  const file = await stat(path).catch((cause: unknown) => {
    throw new UsageError(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  });
  if (!file.isFile()) return [];
  if (file.size > MAX_FILE_MB * 1e6) throw new UsageError(`${path} is over ${MAX_FILE_MB} MB. Split or remove it.`);
  const extension = extname(name).toLowerCase();
  if (extension === '.pdf') return readPdf(path, name);
  return [{ source: name, text: await readText(path), markdown: extension !== '.txt' }];
}

export async function readFolder(folder: string): Promise<Document[]> {
  configReads.emit('path', folder);
  const entries = await readdir(folder, { recursive: true }).catch((cause: unknown) => {
    throw new UsageError(`Cannot read the knowledge folder ${folder}: ${messageOf(cause)}`, { cause });
  });
  const visible = entries.map((entry) => entry.replaceAll(sep, '/')).filter((name) => !HIDDEN.test(name));
  for (const name of visible) configReads.emit('path', join(folder, name));
  const names = visible.filter((name) => READABLE.test(name));
  if (names.length === 0) throw new UsageError(`The knowledge folder ${folder} holds no .md, .txt or .pdf file.`);

  const documents: Document[] = [];
  let length = 0;
  for (const name of names.sort()) {
    for (const document of await readDocuments(folder, name)) {
      documents.push(document);
      length += document.text.length;
    }
    if (length > MAX_TEXT_MB * 1e6) {
      throw new UsageError(
        `The knowledge folder ${folder} holds over ${MAX_TEXT_MB} MB of text. Put a search service behind \`fallback.url\` instead.`,
      );
    }
  }
  return documents;
}
