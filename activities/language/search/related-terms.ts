// The terms in which an API's author may have put what a user's English word says.
import { LRUCache } from 'lru-cache';
import { stemOf, termsOf } from './terms.js';
import { hasEntry, sensesOf } from './wordnet.js';

/** For each part of speech, the endings of its regular inflections, and what the dictionary form has in their place. */
const INFLECTIONS = {
  n: { s: [''], es: [''], ies: ['y'] },
  v: { s: [''], es: [''], ies: ['y'], ed: ['', 'e'], ing: ['', 'e'] },
  a: { er: ['', 'e'], est: ['', 'e'] },
} as const;

const SYNONYM = 0.5;
const IN_DEFINITION = 0.3;
/** By the first character of WordNet's symbol: a derived word, what an adjective measures or is about, its kind, a kind of it. */
const LINKED: Record<string, number | undefined> = { '+': 0.5, '=': 0.5, '\\': 0.5, '@': 0.35, '~': 0.25 };
/** What a word is worth as a part of a phrase, and a meaning beside the next more common one. */
const IN_PHRASE = 0.6;
const RARER_SENSE = 0.8;
const MAX_SENSES = 5;
/** "Person" has hundreds of kinds. */
const MAX_LINKS = 25;

const LETTERS = /^[a-z]{2,}$/;

/** What the dictionary may list a word as. */
function entriesFor(word: string) {
  return (['n', 'v', 'a'] as const).flatMap((part) => {
    const bases = Object.entries<readonly string[]>(INFLECTIONS[part])
      .filter(([ending]) => word.endsWith(ending))
      .flatMap(([ending, instead]) => instead.map((tail) => word.slice(0, -ending.length) + tail));
    return [word, ...bases].map((base) => ({ base, part }));
  });
}

export const isEnglishWord = (word: string) =>
  LETTERS.test(word) && entriesFor(word).some(({ base, part }) => hasEntry(base, part));

function findRelated(word: string): ReadonlyMap<string, number> {
  const related = new Map<string, number>();
  const note = (text: string, share: number) => {
    for (const term of termsOf(text)) related.set(term, Math.max(related.get(term) ?? 0, share));
  };
  const noteWords = (words: string[], share: number) => {
    for (const each of words) note(each, each.includes(' ') ? share * IN_PHRASE : share);
  };
  const ranked = entriesFor(word).flatMap(({ base, part }) => [...sensesOf(base, part, MAX_SENSES).entries()]);
  for (const [rank, sense] of ranked) {
    const likelihood = RARER_SENSE ** rank;
    noteWords(sense.words, likelihood * SYNONYM);
    note(sense.definition, likelihood * IN_DEFINITION);
    for (const { symbol, words } of sense.links.slice(0, MAX_LINKS)) {
      const share = LINKED[symbol.charAt(0)];
      if (share) noteWords(words(), likelihood * share);
    }
  }
  related.delete(stemOf(word));
  return related;
}

const known = new LRUCache<string, ReadonlyMap<string, number>>({ max: 2000, memoMethod: findRelated });

/** Each with how near it is, from 0 to 1: "Chicago" gives "city", and "arranged" gives "order". */
export const relatedTerms = (word: string): ReadonlyMap<string, number> =>
  LETTERS.test(word) ? known.memo(word) : new Map();
