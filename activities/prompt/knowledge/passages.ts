// Cuts a document into pieces that are small enough to quote.
import type { Document } from './documents.js';

export interface Passage {
  source: string;
  /** The headings above it, outermost first. */
  headings: string[];
  text: string;
}

export const MAX_PASSAGE_LENGTH = 800;
/** Where to cut, best first. */
const BREAKS = ['\n\n', '.\n', '. ', '\n', ' '];
/** Front matter and comments are for a document's authors, not for its readers. */
const UNSEEN = /^---[ \t]*\n[\s\S]*?\n---[ \t]*(?:\n|$)|<!--[\s\S]*?(?:-->|$)/g;
const HEADING = /^(#{1,6})[ \t]+(\S.*)/;
const FENCE = /^ {0,3}(```|~~~)/;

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

function sectionsOf(markdown: string) {
  let section = { headings: [] as string[], lines: [] as string[] };
  const sections = [section];
  let inCode = false;
  for (const line of markdown.replace(UNSEEN, '').split('\n')) {
    if (FENCE.test(line)) inCode = !inCode;
    const [, marks, title] = (!inCode && HEADING.exec(line)) || [];
    if (marks && title) {
      const headings = Array.from({ length: marks.length - 1 }, (_, level) => section.headings[level] ?? '');
      section = { headings: [...headings, title.trim()], lines: [] };
      sections.push(section);
    } else section.lines.push(line);
  }
  return sections;
}

export function passagesOf({ source, text, markdown }: Document): Passage[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trimEnd());
  const sections = markdown ? sectionsOf(lines.join('\n')) : [{ headings: [], lines }];
  return sections.flatMap(({ headings, lines }) =>
    cut(lines.join('\n')).map((text) => ({ source, headings: headings.filter(Boolean), text })),
  );
}
