import type { Schema } from '../tools/tool.js';
import { readValue } from './read-value.js';
import type { Speaker } from './reading.js';
import { choicesOf, type Kind, kindOf, withoutNull } from './schema-kind.js';
import { MONTHS, tokensOf } from './vocabulary.js';

export interface FoundValue {
  value: unknown;
  start: number;
  end: number;
}

/** Only the start of a message is searched, since every run of words in it is tried. */
const MAX_WORDS = 100;
const MAX_WORDS_IN_VALUE = 9;
const WORD = /[^\s"“”«»()[\];!?]*[^\s"“”«»()[\];!?,.:]/g;
const MONTH = MONTHS.join('|');

/** Values of the schema's kind inside a sentence, in order: the longest at each place, and none that its neighbours change. */
export function findValues(text: string, schema: Schema, speaker: Speaker): FoundValue[] {
  const { type, items } = withoutNull(schema);
  if (type === 'array' && items) {
    return findValues(text, items, speaker).map((found) => ({ ...found, value: [found.value] }));
  }
  const kind = kindOf(schema);
  if (kind === 'text' || kind === 'other') return [];
  const words = [...text.slice(0, 4000).matchAll(WORD)]
    .slice(0, MAX_WORDS)
    .map(({ 0: word, index }) => ({ start: index, end: index + word.length }));

  const found: FoundValue[] = [];
  let readUpTo = 0;
  for (const [index, { start }] of words.entries()) {
    if (start < readUpTo) continue;
    for (const { end } of words.slice(index, index + MAX_WORDS_IN_VALUE).reverse()) {
      const phrase = text.slice(start, end);
      const reading = readValue(phrase, schema, speaker);
      if (!reading) continue;
      const around = { before: text.slice(Math.max(0, start - 40), start), after: text.slice(end, end + 40) };
      if (standsAlone(kind, phrase, around) && !isEverydayWord(phrase, schema)) found.push({ ...reading, start, end });
      readUpTo = end;
      break;
    }
  }
  return found;
}

/** Whether a phrase still means the same among its neighbours: "Friday" does not in "next Friday". */
function standsAlone(kind: Kind, phrase: string, around: { before: string; after: string }): boolean {
  const before = tokensOf(around.before).join(' ');
  const after = tokensOf(around.after).join(' ');
  if (kind === 'boolean') return /(^|[,.;!])$/.test(before) && /^($|[,.;!])/.test(after);
  if (/\b(not|no|than|instead of)( (a|the|on|at|for))?$/.test(before)) return false;
  switch (kind) {
    case 'date':
    case 'date-time':
      if (/\b(next|last|this|every|before|after|(day|week|month|year) from)$/.test(before)) return false;
      if (/^(sat|sun|wed|mon)$/.test(phrase)) return false;
      return (
        /\d{4}/.test(phrase) ||
        !new RegExp(`^(, |of |the )?(next|last|after|before|week|${MONTH}|\\d{4}|\\d+[-/.]\\d+[-/.]|#?\\d+ th)`).test(
          after,
        )
      );
    case 'integer':
    case 'number':
      // Spelled ordinals, and the "one" of "which one", are seldom amounts.
      if (/^\D+$/.test(phrase) && (tokensOf(phrase).includes('th') || /\b(which|this|that|the)$/.test(before)))
        return false;
      return (
        !new RegExp(`\\b(${MONTH})( \\d\\d?( th)?( ,)?)?$`).test(before) &&
        !new RegExp(`^(\\. |of )?(${MONTH}|am|pm|o'clock)\\b`).test(after)
      );
    default:
      return true;
  }
}

/** In a sentence, "in" and "it" are not the choices `IN` and `IT`. */
const isEverydayWord = (phrase: string, schema: Schema) =>
  /^\p{L}\p{Ll}?$/u.test(phrase) && kindOf(schema) === 'choice' && !choicesOf(schema).includes(phrase);
