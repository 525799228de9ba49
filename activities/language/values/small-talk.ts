// Messages that are wholly a greeting, a thanks, a goodbye or a question about what the assistant can do.
import { phraseReader } from './phrases.js';
import type { Speaker } from './reading.js';
import { fold } from './vocabulary.js';

/** Of several in one message, the first here is answered. */
const KINDS = ['help', 'goodbye', 'thanks', 'greeting'] as const;
export type SmallTalk = (typeof KINDS)[number];

/** Quotation marks stay and match nothing, since what they hold is a value. */
const wordsOf = (text: string) =>
  fold(text)
    .replaceAll("'", '')
    .replace(/[^\p{L}\p{N}"“„«]+/gu, ' ')
    .trim();

const read = phraseReader([...KINDS, 'filler'], wordsOf);

/** `language` is the one that it was said in, which may not be the speaker's so far. */
export function readSmallTalk(
  text: string,
  { language, wording = {} }: Pick<Speaker, 'language' | 'wording'>,
): { kind: SmallTalk; language: string } | undefined {
  const said = [language, ...Object.keys(wording)].flatMap((language) => read(text, { language, wording }));
  for (const kind of KINDS) {
    const phrase = said.find(({ meaning }) => meaning === kind);
    if (phrase) return { kind, language: phrase.language };
  }
  return undefined;
}
