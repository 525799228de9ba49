// Reads a short message as nothing but listed phrases, one after another.
import { BUILT_IN, languageFor } from '../phrases/index.js';
import type { Speaker } from './reading.js';

const MAX_LENGTH = 80;

/**
 * The reader gives the phrases that make up a text, or none if a word is left over. `meanings` name the lists of a
 * language to look in, and `wordsOf` leaves what counts of a text, with single spaces.
 */
export function phraseReader<Meaning extends string>(meanings: Meaning[], wordsOf: (text: string) => string) {
  const phrasesOf = (language: string, lists: object = {}) =>
    meanings.flatMap((meaning) => {
      const listed = (lists as Partial<Record<Meaning, string[]>>)[meaning] ?? [];
      return listed.map((phrase) => ({ words: `${wordsOf(phrase)} `, meaning, language }));
    });
  // People say "ok" and "no" whatever language they are writing in.
  const builtIn = Object.entries(BUILT_IN).flatMap(([language, lists]) => phrasesOf(language, lists));

  return (text: string, { language, wording = {} }: Pick<Speaker, 'language' | 'wording'>) => {
    if (text.length > MAX_LENGTH) return [];
    const phrases = [...phrasesOf(language, languageFor(wording, language)), ...builtIn];
    const said: typeof phrases = [];
    for (let rest = `${wordsOf(text)} `; rest; ) {
      const [longest] = phrases
        .filter(({ words }) => rest.startsWith(words))
        .sort((a, b) => b.words.length - a.words.length);
      if (!longest) return [];
      said.push(longest);
      rest = rest.slice(longest.words.length);
    }
    return said;
  };
}
