// Messages that are wholly a yes, a no, a "never mind" or a "refresh". A yes can approve a payment, so any word or
// mark that is not listed makes the message something else.
import { BUILT_IN, languageFor } from '../wording/languages/index.js';
import type { Speaker } from './reading.js';
import { fold } from './vocabulary.js';

const ANSWERS = ['yes', 'no', 'drop', 'refresh'] as const;
type Answer = (typeof ANSWERS)[number];

const MAX_LENGTH = 80;
const EMOJI_STYLE = /\p{Emoji_Modifier}|\uFE0F/gu;

/** A question mark or an ellipsis is doubt, so those stay and match nothing. */
const wordsOf = (text: string) =>
  `${fold(text)
    .replace(EMOJI_STYLE, '')
    .replace(/\.{2,}/g, '…')
    .replace(/\p{Extended_Pictographic}/gu, ' $& ')
    .replace(/[\s,.!]+/g, ' ')
    .trim()} `;

type Phrases = { words: string; meaning: Answer | 'polite' }[];

const phrasesOf = (lists: Partial<Record<Answer | 'polite', string[]>>): Phrases =>
  [...ANSWERS, 'polite' as const].flatMap((meaning) =>
    (lists[meaning] ?? []).map((phrase) => ({ words: wordsOf(phrase), meaning })),
  );

/** People say "ok" and "no" whatever language they are writing in. */
const BUILT_IN_PHRASES = Object.values(BUILT_IN).flatMap(phrasesOf);

export function readAnswer(text: string, { language, wording = {} }: Speaker): Answer | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const phrases = [...phrasesOf(languageFor(wording, language) ?? {}), ...BUILT_IN_PHRASES];
  const said = new Set<Answer>();
  for (let rest = wordsOf(text); rest; ) {
    const [longest] = phrases
      .filter(({ words }) => rest.startsWith(words))
      .sort((a, b) => b.words.length - a.words.length);
    if (!longest) return undefined;
    if (longest.meaning !== 'polite') said.add(longest.meaning);
    rest = rest.slice(longest.words.length);
  }
  if (said.has('drop')) said.delete('no');
  return said.size === 1 ? [...said][0] : undefined;
}
