// A search that would rather bring up a wrong item than miss the right one, since a model chooses among what it finds.
import { edgesOf, type Index } from './lexical.js';
import { relatedTerms } from './related-terms.js';
import { stemOf, termsOf, wordsOf } from './terms.js';
import { valueKindsIn } from './value-kinds.js';

/** Of a longer request, the words that are rarest in the index are used. */
const MAX_WORDS = 24;
/** Of a form that more items hold, only the best matches count. It tells them apart too little to matter. */
const MAX_MATCHES = 150;
const KIND_SHARE = 0.5;

/** By the item's place in the index. */
type Scores = Map<number, number>;

function raise(scores: Scores, id: number, score: number): void {
  if (score > (scores.get(id) ?? 0)) scores.set(id, score);
}

function add(sums: Scores, scores: Scores): void {
  for (const [id, score] of scores) sums.set(id, (sums.get(id) ?? 0) + score);
}

/** Each item's best match among `forms`, which come with what they are worth. */
function scoresOf(index: Index<unknown>, forms: Iterable<readonly [string, number]>, weight = Infinity): Scores {
  const scores: Scores = new Map();
  for (const [form, share] of forms) {
    const matches = index.matchesOf(form);
    if (matches.length === 0) continue;
    // A rare form of a common word says no more than the word did.
    const worth = share * Math.sqrt(Math.min(weight, index.weightOf(form)));
    for (const { id, score } of matches.slice(0, MAX_MATCHES)) raise(scores, id, score * worth);
  }
  return scores;
}

const ranked = <Item>({ items }: Index<Item>, scores: Scores) =>
  [...scores].sort((a, b) => b[1] - a[1]).map(([id]) => items[id] as Item);

/** The items for `request` by all that it says, and by other words alone, which its own words would crowd out. */
export function searchLoosely<Item>(index: Index<Item>, request: string): { best: Item[]; inOtherWords: Item[] } {
  const text = edgesOf(request);
  const words = [...new Map(wordsOf(text).map((word) => [stemOf(word), word]))]
    .map(([term, word]) => ({ term, word, ...index.lookUp(term) }))
    .sort((a, b) => (a.count || index.items.length) - (b.count || index.items.length))
    .slice(0, MAX_WORDS);

  // Words add up. Guesses do not, or the longest descriptions would win by chance: only an item's best one counts.
  const [sums, bestGuesses, gains]: [Scores, Scores, Scores] = [new Map(), new Map(), new Map()];
  for (const { term, word, forms, weight } of words) {
    const said = scoresOf(index, new Map(forms.map(({ form, share }) => [form, share])), weight);
    add(sums, said);
    const variants = forms.filter(({ form }) => form !== term).map(({ form, likeness }) => [form, likeness] as const);
    for (const [id, score] of scoresOf(index, [...relatedTerms(word), ...variants], weight)) {
      raise(bestGuesses, id, score);
      raise(gains, id, score - (said.get(id) ?? 0));
    }
  }
  add(sums, gains);
  for (const names of valueKindsIn(text)) {
    add(sums, scoresOf(index, new Map(termsOf(names).map((form) => [form, KIND_SHARE]))));
  }
  return { best: ranked(index, sums), inOtherWords: ranked(index, bestGuesses) };
}
