// Replies are read as Markdown on a page and as plain text elsewhere. A value must look like itself in both.
import { clip } from '../../../support/text.js';

/** Line breaks, direction marks, joiners, blank letters: whatever shows as nothing, or as an ordinary space. */
const UNSEEN = /[\p{C}\p{Default_Ignorable_Code_Point}\u2800]|(?! )\p{Z}/gu;
const MARKUP = /[\\`*[\]<>~|]|&#?\w+;|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^("|#+( |$)|[-+] |--|$)|^ | $| {2}/u;

const escaped = (text: string) =>
  text
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');

/** Ordinary text as it is. Any other as a JSON string in a code span: on one line, with every character showing. */
export function literal(text: string): string {
  if (!MARKUP.test(text) && text.search(UNSEEN) < 0) return text;
  // With no backtick left inside, the span cannot be closed early.
  return `\`${JSON.stringify(text).replace(UNSEEN, escaped).replaceAll('`', escaped('`'))}\``;
}

/** On one line, and cut to `length` characters. */
export const clippedLine = (text: string, length: number) => clip(text.replace(/\s+/g, ' ').trim(), length);
