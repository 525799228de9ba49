// Messages that are wholly a yes, a no, a "never mind" or a "refresh". A yes can approve a payment, so any word or
// mark that is not listed makes the message something else.

import { refuses } from './agreement.js';
import { phraseReader } from './phrases.js';
import type { Speaker } from './reading.js';
import { fold } from './vocabulary.js';

const ANSWERS = ['yes', 'no', 'drop', 'refresh'] as const;
type Answer = (typeof ANSWERS)[number];

const EMOJI_STYLE = /\p{Emoji_Modifier}|\uFE0F/gu;

/** A question mark or an ellipsis is doubt, so those stay and match nothing. */
const wordsOf = (text: string) =>
  fold(text)
    .replace(EMOJI_STYLE, '')
    .replace(/\.{2,}/g, '…')
    .replace(/\p{Extended_Pictographic}/gu, ' $& ')
    .replace(/[\s,.!]+/g, ' ')
    .trim();

const read = phraseReader([...ANSWERS, 'polite'], wordsOf);

export function readAnswer(text: string, speaker: Speaker): Answer | undefined {
  const said = new Set(read(text, speaker).flatMap(({ meaning }) => (meaning === 'polite' ? [] : meaning)));
  if (said.has('drop')) said.delete('no');
  if (said.size === 0 && refuses(text, speaker)) return 'no';
  return said.size === 1 ? [...said][0] : undefined;
}

const readSkip = phraseReader(['skip', 'polite'], wordsOf);

/** Not among the answers, since "none" or "skip" is an ordinary value unless a refused one is asked for. */
export const saysSkip = (text: string, speaker: Speaker) =>
  readSkip(text, speaker).some(({ meaning }) => meaning === 'skip');
