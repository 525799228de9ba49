// From text to the terms that a search compares.

import { LRUCache } from 'lru-cache';
import { stemmer } from 'stemmer';
import { wordsOfName } from '../schema/names.js';
import { STOP_WORDS } from './stop-words.js';

/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}])+|\p{N}+/gu;
const RUSSIAN_ENDING =
  /(?<=.{3})(?:[иыая]ми|[ое]го|[ое]му|[аяеи]ть(?:ся)?|[иеа]те|и[яюие]|[аяоеиы][емйхя]|[ое]в|[ую]ю|[аеиоуыьюяй])$/;
const MAX_WORD_LENGTH = 40;

function findStem(word: string): string {
  if (/^[а-я]/.test(word)) return word.replace(RUSSIAN_ENDING, '');
  // People often type Estonian without its diacritics. Its endings are left to `likeness`.
  return stemmer(word.normalize('NFD').replace(/(?<=[a-z])\p{M}+/gu, ''));
}

const stems = new LRUCache<string, string>({ max: 20_000, memoMethod: findStem });

export const stemOf = (word: string) => stems.memo(word);

/** The words in `text` that carry meaning, with identifiers such as `getOrder` and `order_id` split. */
export function wordsOf(text: string): string[] {
  const words = wordsOfName(text.normalize('NFKC')).replaceAll('ё', 'е').match(WORD);
  return (words ?? []).filter((word) => word.length <= MAX_WORD_LENGTH && !STOP_WORDS.has(word));
}

export const termsOf = (text: string) => wordsOf(text).map(stemOf);

/** Terms that are at all alike begin with this many letters in common. */
export const ROOT_LENGTH = 3;
/** A stem this long is seldom a single word. */
const COMPOUND_LENGTH = 10;
const PART_LENGTH = 4;

/**
 * From 0 to 1, how much of `term` is accounted for by `known`, judged by how they begin. This covers the inflections
 * and compounds of languages that have no stemmer here, such as `tellimus` and `tellimuse`, and typos late in a word.
 */
export function likeness(term: string, known: string): number {
  if (term === known) return 1;
  if (/^\d/.test(term)) return 0;
  let shared = 0;
  while (shared < term.length && term[shared] === known[shared]) shared++;
  // "Salt" is no form of "sale", so a word that short must be there whole.
  const isLongEnough =
    shared > ROOT_LENGTH || (shared === ROOT_LENGTH && shared === Math.min(term.length, known.length));
  const isInflection = isLongEnough && shared / Math.max(term.length, known.length) > 0.65;
  const startsCompound = shared === term.length && isLongEnough && known.length >= COMPOUND_LENGTH;
  return shared > PART_LENGTH || isInflection || startsCompound ? shared / (term.length + 1) : 0;
}

/** A term, and if it may be a compound such as `maksekaardid`, each of its tails that could be a word. */
export function partsOf(term: string): string[] {
  const tails = term.length < COMPOUND_LENGTH ? 0 : term.length - 2 * PART_LENGTH + 1;
  return [term, ...Array.from({ length: tails }, (_, n) => term.slice(PART_LENGTH + n))];
}

export const isAmong = (terms: string[], term: string) => terms.some((known) => likeness(term, known) > 0);
