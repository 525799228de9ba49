// From text to the terms that a search compares.
import { stemmer } from 'stemmer';
import { wordsOfName } from '../wording/labels.js';
import { STOP_WORDS } from './stop-words.js';

/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}])+|\p{N}+/gu;
const RUSSIAN_ENDING =
  /(?<=.{3})(?:[иыая]ми|[ое]го|[ое]му|[аяеи]ть(?:ся)?|[иеа]те|и[яюие]|[аяоеиы][емйхя]|[ое]в|[ую]ю|[аеиоуыьюяй])$/;
const MAX_WORD_LENGTH = 40;

function stemOf(word: string): string {
  if (/^[а-я]/.test(word)) return word.replace(RUSSIAN_ENDING, '');
  // People often type Estonian without its diacritics. Its endings are left to `likeness`.
  return stemmer(word.normalize('NFD').replace(/(?<=[a-z])\p{M}+/gu, ''));
}

/** The stems of the words in `text` that carry meaning, with identifiers such as `getOrder` and `order_id` split. */
export function termsOf(text: string): string[] {
  const words = wordsOfName(text.normalize('NFKC')).replaceAll('ё', 'е').match(WORD);
  return (words ?? []).filter((word) => word.length <= MAX_WORD_LENGTH && !STOP_WORDS.has(word)).map(stemOf);
}

/** Terms that are at all alike begin with this many letters in common. */
export const ROOT_LENGTH = 3;

/**
 * From 0 to 1, how surely two terms are forms of one word, judged by how they begin. This covers the inflections and
 * compounds of languages that have no stemmer here, such as `tellimus` and `tellimuse`, and typos late in a word.
 */
export function likeness(a: string, b: string): number {
  if (a === b) return 1;
  if (/^\d/.test(a)) return 0;
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  const share = shared / Math.max(a.length, b.length);
  return shared >= 5 || (shared >= ROOT_LENGTH && share > 0.65) ? share : 0;
}

export const isAmong = (terms: string[], term: string) => terms.some((other) => likeness(term, other) > 0);
