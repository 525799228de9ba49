// Answers in the user's own words, such as a name or an address. Any text would fit, so it must be clearly an answer.
import { termsOf } from '../search/terms.js';
import { readAnswer, type Speaker } from '../values/index.js';
import { isIdentifier, takesCode } from './candidates.js';
import { BLANK, CORRECTION, COURTESY, HESITATION, INQUIRY, LEAD_IN, NEGATION, SEPARATOR } from './cues.js';
import { statementIn } from './labels.js';
import type { Slot } from './slots.js';

const MAX_WORDS_IN_ITEM = 4;

/** Without what a sentence puts around a value. */
export const trimmed = (text: string) =>
  text
    .trim()
    .replace(/[.!]$/, '')
    .replace(COURTESY, '')
    .replace(/^["“„«](.*)["”“»]$/, '$1');

function couldBe(text: string, slot: Slot, speaker: Speaker): boolean {
  if (/\be ?mail\b/.test(slot.words) || readAnswer(text, speaker) || termsOf(text).length === 0) return false;
  if (takesCode(slot)) return /^\S*\d\S*$/.test(text) && slot.examples.some((example) => /\d/.test(example));
  return !isIdentifier(slot) || /^\S+$|^[\d +()-]+$/.test(text);
}

/** Reads `text` as the answer to a question about `slots`. Values already found in it are blanked out. */
export function freeTextIn(text: string, slots: Slot[], speaker: Speaker): [Slot, string][] {
  if (text.includes('?') || [INQUIRY, HESITATION, NEGATION, CORRECTION].some((cue) => cue.test(text))) return [];
  const fitting = (pairs: [Slot, string][]) =>
    pairs.every(([slot, value]) => couldBe(value, slot, speaker)) ? pairs : [];
  const asValue = (words: string) => trimmed(words).replace(LEAD_IN, '');

  const items = text.split(SEPARATOR).filter((item) => termsOf(item).length > 0);
  const statements = items.flatMap((item) => statementIn(item, slots) ?? []);
  const isWhole = slots.length === 1 && !text.includes(BLANK);
  if (isWhole) return fitting([[slots[0] as Slot, asValue(statementIn(text, slots)?.text ?? text)]]);
  if (statements.length > 0) return fitting(statements.map(({ slot, text }) => [slot, asValue(text)]));
  const values = items.map(asValue);
  const isList =
    values.length === slots.length && values.every((value) => value.split(' ').length <= MAX_WORDS_IN_ITEM);
  return isList ? fitting(slots.map((slot, n) => [slot, values[n] as string])) : [];
}
