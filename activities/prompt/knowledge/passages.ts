// Cuts a document into pieces that are small enough to quote.
import { messageOf, UsageError } from '../../../support/errors.js';
import type { Document } from './documents.js';
import { type Section, sectionsOf } from './markdown.js';

export interface Passage {
  source: string;
  /** The headings above it, outermost first. */
  headings: string[];
  text: string;
}

export const MAX_PASSAGE_LENGTH = 800;
/** Where to cut, best first. */
const BREAKS = ['\n\n', '.\n', '. ', '\n', ' '];

function cut(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > MAX_PASSAGE_LENGTH) {
    const window = text.slice(start, start + MAX_PASSAGE_LENGTH);
    const at = BREAKS.map((mark) => window.lastIndexOf(mark)).find((index) => index > MAX_PASSAGE_LENGTH / 4);
    const length = at === undefined ? MAX_PASSAGE_LENGTH : at + 1;
    pieces.push(window.slice(0, length));
    start += length;
  }
  return [...pieces, text.slice(start)].map((piece) => piece.trim()).filter(Boolean);
}

function sectionsIn({ source, text, markdown }: Document): Section[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trimEnd());
  try {
    return markdown ? sectionsOf(lines.join('\n')) : [{ headings: [], text: lines.join('\n') }];
  } catch (cause) {
    // Quotes or lists nested thousands deep overflow the parser's stack.
    throw new UsageError(`Cannot read ${source} as Markdown: ${messageOf(cause)}. Mend it, or name it .txt.`, {
      cause,
    });
  }
}

export const passagesOf = (document: Document): Passage[] =>
  sectionsIn(document).flatMap(({ headings, text }) =>
    cut(text).map((text) => ({ source: document.source, headings, text })),
  );
