// Answers in the user's own words, such as a name or an address. Any text would fit, so it must be clearly an answer.
import { termsOf } from '../../language/search/terms.js';
import { readAnswer, readSmallTalk, type Speaker } from '../../language/values/index.js';
import { candidatesFor, isIdentifier, takesCode, takesEmail } from './candidates.js';
import {
  BLANK,
  CORRECTION,
  COURTESY,
  HESITATION,
  INQUIRY,
  LEAD_IN,
  MESSAGE,
  NEGATION,
  REQUEST,
  SEPARATOR,
} from './cues.js';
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

/** The whole text for one slot; for several, statements such as "the city is Tartu", or a list in the order asked. */
function partsFor(text: string, slots: Slot[]): { slot: Slot; text: string }[] {
  const isWhole = slots.length === 1 && !text.includes(BLANK);
  const items = isWhole ? [text] : text.split(SEPARATOR).filter((item) => termsOf(item).length > 0);
  const statements = items.flatMap((item) => statementIn(item, slots) ?? []);
  if (statements.length > 0) return statements;
  const areShort = items.every((item) => item.trim().split(' ').length <= MAX_WORDS_IN_ITEM);
  const isList = items.length === slots.length && (isWhole || areShort);
  return isList ? slots.map((slot, n) => ({ slot, text: items[n] as string })) : [];
}

function readWords(words: string, slot: Slot, speaker: Speaker): unknown {
  const text = trimmed(words).replace(LEAD_IN, '');
  const saysNothing = termsOf(text).length === 0 && !(MESSAGE.test(slot.words) && readSmallTalk(text, speaker));
  if (takesEmail(slot) || readAnswer(text, speaker) || saysNothing) return undefined;
  const isOneToken = /^\S+$|^[\d +()-]+$/.test(text);
  if (!takesCode(slot)) return isOneToken || !isIdentifier(slot) ? text : undefined;
  // Examples show how a code looks, but not every form that it has.
  if (isOneToken && /\d/.test(text) && slot.examples.some((example) => /\d/.test(example))) return text;
  return isOneToken ? candidatesFor(text.toUpperCase(), slot, speaker)[0]?.value : undefined;
}

/** Reads `text` as the answer to a question about `slots`. Values already found in it are blanked out. */
export function freeTextIn(text: string, slots: Slot[], speaker: Speaker): [Slot, unknown][] {
  if (/\?|…$/.test(text) || [INQUIRY, REQUEST, HESITATION, NEGATION, CORRECTION].some((cue) => cue.test(text)))
    return [];
  const values = partsFor(text, slots).map(({ slot, text }): [Slot, unknown] => [slot, readWords(text, slot, speaker)]);
  return values.some(([, value]) => value === undefined) ? [] : values;
}
