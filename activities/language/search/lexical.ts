// The one text index: BM25 over stems, for tools, knowledge passages and notes alike.
import MiniSearch from 'minisearch';
import { synonymsOf } from './synonyms.js';
import { likeness, partsOf, ROOT_LENGTH, termsOf } from './terms.js';

export interface Fields {
  /** Counts double. */
  title?: string;
  text: string;
  /** Counts for less. */
  details?: string;
}

export interface Hit<Item> {
  item: Item;
  /** Comparable within one search only. */
  score: number;
  /** From 0 to 1, how much of the query the item accounts for. A rare word weighs more than a common one. */
  coverage: number;
}

/** A term as the index spells it. */
interface Form {
  form: string;
  /** From 0 to 1, how like the term it is. */
  likeness: number;
  /** What a match by it is worth: its likeness, or less if the term itself is in the index. */
  share: number;
}

interface Match {
  id: number;
  score: number;
}

export interface Index<Item> {
  items: readonly Item[];
  /** The items that share a word with `query`, best first. Terms in `ignored` are left out of the query. */
  search(query: string, ignored?: ReadonlySet<string>): Hit<Item>[];
  /** The term itself and whatever is like it, the most alike first, with the term's weight and its count of matches. */
  lookUp(term: string): { forms: Form[]; weight: number; count: number };
  /** The items that hold exactly this form, best first, by their place in `items`. */
  matchesOf(form: string): readonly Match[];
  /** The rarer a form is, the more it weighs. */
  weightOf(form: string): number;
}

const BOOST = { title: 2, text: 1, details: 0.6 };
const FIELDS = ['title', 'text', 'details'] as const;
/** Of a longer query, this much of its start and of its end is read. */
const QUERY_EDGE = 1000;
/** A query's terms are looked up rarest first, until they have brought up this many matches. */
const MAX_MATCHES = 2500;
const MAX_FORMS = 8;
/** What a match is worth by a synonym or inside a compound, and beside an exact one. */
const INDIRECT_SHARE = 0.7;
const RIVAL_SHARE = 0.5;

export const edgesOf = (query: string) =>
  query.length > 2 * QUERY_EDGE ? `${query.slice(0, QUERY_EDGE)} ${query.slice(-QUERY_EDGE)}` : query;

export function createIndex<Item>(items: readonly Item[], fieldsOf: (item: Item) => Fields): Index<Item> {
  const itemsWith = new Map<string, number>();
  const engine = new MiniSearch({
    fields: [...FIELDS],
    tokenize: (terms) => terms.split(' '),
    processTerm: (term) => term,
  });
  items.forEach((item, id) => {
    const fields = fieldsOf(item);
    const terms = FIELDS.map((field) => termsOf(fields[field] ?? ''));
    for (const term of new Set(terms.flat())) itemsWith.set(term, (itemsWith.get(term) ?? 0) + 1);
    engine.add({ id, ...Object.fromEntries(FIELDS.map((field, n) => [field, terms[n]?.join(' ')])) });
  });

  const byRoot = new Map<string, { form: string; part: string }[]>();
  for (const form of itemsWith.keys()) {
    for (const part of partsOf(form)) {
      const root = part.slice(0, ROOT_LENGTH);
      if (!byRoot.get(root)?.push({ form, part })) byRoot.set(root, [{ form, part }]);
    }
  }

  const countOf = (form: string) => itemsWith.get(form) ?? 0;
  const weightOf = (form = '') => Math.log(1 + (items.length + 1) / (countOf(form) || 1));

  function lookUp(term: string) {
    const indirect = [...synonymsOf(term), ...partsOf(term).slice(1)];
    const forms = (byRoot.get(term.slice(0, ROOT_LENGTH)) ?? [])
      .map(({ form, part }) => ({ form, share: likeness(term, part) * (part === form ? 1 : INDIRECT_SHARE) }))
      .concat(indirect.map((form) => ({ form, share: itemsWith.has(form) ? INDIRECT_SHARE : 0 })))
      .filter(({ share }) => share > 0)
      .map(({ form, share }) => ({
        form,
        likeness: share,
        share: form !== term && itemsWith.has(term) ? share * RIVAL_SHARE : share,
      }))
      .sort((a, b) => b.share - a.share)
      .slice(0, MAX_FORMS);
    return { forms, weight: weightOf(forms[0]?.form), count: forms.reduce((sum, { form }) => sum + countOf(form), 0) };
  }

  const matches = new Map<string, Match[]>();
  function matchesOf(form: string) {
    if (!itemsWith.has(form)) return [];
    // The root keeps one word, found in every field, from outweighing several that are found once.
    const found =
      matches.get(form) ??
      engine.search(form, { boost: BOOST }).map(({ id, score }) => ({ id, score: Math.sqrt(score) }));
    matches.set(form, found);
    return found;
  }

  return {
    items,
    lookUp,
    matchesOf,
    weightOf,
    search(query, ignored) {
      const terms = new Set(termsOf(edgesOf(query)).filter((term) => !ignored?.has(term)));
      const words = [...terms].map(lookUp).sort((a, b) => a.count - b.count);
      const whole = words.reduce((sum, { weight }) => sum + weight, 0);
      const hits = new Map<number, Hit<Item>>();
      let matched = 0;
      for (const { forms, count, weight } of words) {
        if (matched > 0 && matched + count > MAX_MATCHES) break;
        matched += count;
        const seen = new Set<number>();
        for (const { form, share } of forms) {
          for (const { id, score } of matchesOf(form)) {
            if (seen.has(id)) continue;
            seen.add(id);
            const hit = hits.get(id) ?? { item: items[id] as Item, score: 0, coverage: 0 };
            hit.score += score * Math.sqrt(weight) * share;
            hit.coverage += (weight * Math.sqrt(share)) / whole;
            hits.set(id, hit);
          }
        }
      }
      return [...hits.values()].sort((a, b) => b.score - a.score);
    },
  };
}
