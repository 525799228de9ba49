import type { Hint } from '../../../protocol/conversation.js';
import type { Schema } from '../../../protocol/tool.js';
import { readHint } from './hints.js';
import { belongsToVerb, endsInPadding, followsNegation, standsAlone } from './neighbours.js';
import { readNumber } from './numbers.js';
import { readValue } from './read-value.js';
import type { Speaker } from './reading.js';
import { choicesOf, kindOf, withoutNull } from './schema-kind.js';

export interface FoundValue {
  /** Missing where the words give only a `hint`. */
  value?: unknown;
  hint?: Hint;
  start: number;
  end: number;
}

/** Only the start of a message is searched, since every run of words in it is tried. */
const MAX_WORDS = 100;
const MAX_CHARACTERS = 4000;
const MAX_WORDS_IN_VALUE = 9;
const WORD = /[^\s"“”«»()[\];!?]*[^\s"“”«»()[\];!?,.:]/g;

/** Values of the schema's kind inside a sentence, in order, the longest at each place. With `all`, also hints and negated values. */
export function findValues(text: string, schema: Schema, speaker: Speaker, { all = false } = {}): FoundValue[] {
  const { type, items } = withoutNull(schema);
  if (type === 'array' && items) {
    return findValues(text, items, speaker).map((found) => ({ ...found, value: [found.value] }));
  }
  const kind = kindOf(schema);
  if (kind === 'text' || kind === 'other') return [];
  const words = [...text.slice(0, MAX_CHARACTERS).matchAll(WORD)]
    .slice(0, MAX_WORDS)
    .map(({ 0: word, index }) => ({ start: index, end: index + word.length }));

  const found: FoundValue[] = [];
  let readUpTo = 0;
  for (const [index, { start }] of words.entries()) {
    if (start < readUpTo || belongsToVerb(text, start)) continue;
    for (const { end } of words.slice(index, index + MAX_WORDS_IN_VALUE).reverse()) {
      const phrase = text.slice(start, end);
      if (endsInPadding(kind, phrase)) continue;
      const reading = readValue(phrase, schema, speaker) ?? (all ? hintIn(text, phrase, schema, speaker) : undefined);
      if (!reading) continue;
      const isMeant = all || kind === 'boolean' || !followsNegation(text, start);
      if (isMeant && standsAlone(kind, text, { start, end }) && !isEverydayWord(phrase, schema))
        found.push({ ...reading, start, end });
      readUpTo = end;
      break;
    }
  }
  return found;
}

function hintIn(text: string, phrase: string, schema: Schema, speaker: Speaker) {
  // Among other words, a lone "3" or "one" is seldom an hour.
  const isLoneNumber = kindOf(schema) === 'time' && phrase !== text.trim() && readNumber(phrase, speaker) !== undefined;
  const hint = isLoneNumber ? undefined : readHint(phrase, schema, speaker);
  return hint && { hint };
}

/** In a sentence, "in" and "it" are not the choices `IN` and `IT`. */
const isEverydayWord = (phrase: string, schema: Schema) =>
  /^\p{L}\p{Ll}?$/u.test(phrase) && kindOf(schema) === 'choice' && !choicesOf(schema).includes(phrase);
