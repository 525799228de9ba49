// A search that would rather bring up a wrong item than miss the right one, since a model chooses among what it finds.
import { edgesOf, type Index } from './lexical.js';
import { relatedTerms } from './related-terms.js';
import { stemOf, termsOf, wordsOf } from './terms.js';
import { valueKindsIn } from './value-kinds.js';

/** Of a longer request, the words that are rarest in the index are used. */
const MAX_WORDS = 32;
const KIND_SHARE = 0.5;

/** A score for each of the index's items. */
type Scores = Float32Array;

/** Each item's best match among `forms`, which come with what they are worth. */
function scoresOf(index: Index<unknown>, forms: Iterable<[string, number]>, weight = Infinity): Scores {
  const scores = new Float32Array(index.items.length);
  for (const [form, share] of forms) {
    const matches = index.matchesOf(form);
    if (matches.length === 0) continue;
    // A rare form of a common word says no more than the word did.
    const worth = share * Math.sqrt(Math.min(weight, index.weightOf(form)));
    for (const { id, score } of matches) scores[id] = Math.max(scores[id] as number, score * worth);
  }
  return scores;
}

function ranked<Item>({ items }: Index<Item>, scoreOf: (id: number) => number): Item[] {
  const scored = items.map((item, id) => ({ item, score: scoreOf(id) })).filter(({ score }) => score > 0);
  return scored.sort((a, b) => b.score - a.score).map(({ item }) => item);
}

/** The items for `request` by all that it says, and by other words alone, which its own words would crowd out. */
export function searchLoosely<Item>(index: Index<Item>, request: string): { best: Item[]; inOtherWords: Item[] } {
  const text = edgesOf(request);
  const words = [...new Map(wordsOf(text).map((word) => [stemOf(word), word]))]
    .map(([term, word]) => ({ term, word, ...index.lookUp(term) }))
    .sort((a, b) => (a.count || index.items.length) - (b.count || index.items.length))
    .slice(0, MAX_WORDS)
    .map(({ term, word, forms, weight }) => {
      const guesses = new Map(relatedTerms(word));
      for (const { form, likeness } of forms) if (form !== term) guesses.set(form, likeness);
      const said = new Map(forms.map(({ form, share }) => [form, share]));
      return { said: scoresOf(index, said, weight), guessed: scoresOf(index, guesses, weight) };
    });
  const kinds = valueKindsIn(text).map((names) =>
    scoresOf(
      index,
      termsOf(names).map((form) => [form, KIND_SHARE]),
    ),
  );
  const sure = [...words.map(({ said }) => said), ...kinds];

  // Words add up. Guesses do not, or the longest descriptions would win by chance: only an item's best one counts.
  const sum = (id: number) => sure.reduce((sum, scores) => sum + (scores[id] as number), 0);
  const bestGuess = (id: number) => words.reduce((best, { guessed }) => Math.max(best, guessed[id] as number), 0);
  const gain = (id: number) =>
    words.reduce((best, { said, guessed }) => Math.max(best, (guessed[id] as number) - (said[id] as number)), 0);
  return { best: ranked(index, (id) => sum(id) + gain(id)), inOtherWords: ranked(index, bestGuess) };
}
