// How like a tool's `examples` a sentence is. Unlike a search, it counts small words too: "where are you?" has no others.
import type { Tool } from '../../../protocol/tool.js';
import { nearest } from '../../../support/nearest.js';
import { wordsOfName } from '../../language/schema/names.js';
import { STOP_WORDS } from '../../language/search/stop-words.js';
import { synonymsOf } from '../../language/search/synonyms.js';
import { likeness, stemOf } from '../../language/search/terms.js';
import type { Speaker } from '../../language/values/index.js';
import { fold } from '../../language/values/vocabulary.js';
import { FILLER, INQUIRY, NEGATION } from './cues.js';
import { type Slot, slotsOf } from './slots.js';
import { spansIn } from './spans.js';

export interface Likeness {
  tool: Tool;
  /** From 0 to 1, how much of the sentence the tool's examples account for between them. */
  coverage: number;
  /** From 0 to 1, how like the sentence the nearest of them is. */
  closeness: number;
  /** That example is a negation. */
  isComplaint: boolean;
  /** It shares with the tool a code, or a word that runs through the catalog's examples, as "bike" does in a workshop. */
  isOnTopic: boolean;
}

/** What a word is worth beside one that only a single tool has. */
const WORTH = { asking: 0.7, small: 0.3, unknown: 0.8, unknownSmall: 0.1 };
/** A sentence that shares only small words and values with a tool must be this close to an example to count in full. */
const MIN_CLOSENESS_BY_SMALL_WORDS = 0.75;
/** A word is the catalog's topic if this many of all examples have it, and this share of them. */
const TOPIC = { examples: 6, share: 0.025 };
const MAX_KINDS = 40;
const SHORT_WORD = 4;
const AMOUNT = /^(much|many|palju)$/;
const VALUE = '#';

const isSmall = (word: string) => STOP_WORDS.has(word) || FILLER.test(word);
/** "Is it fixed?" is another request than "fix it", so a past form keeps its ending. */
const termOf = (word: string) =>
  word.startsWith(VALUE) || STOP_WORDS.has(word) || word.endsWith('ed') ? word : stemOf(word);

/** Examples mix languages, where "remove" must be no form of "remont". */
const isFormOf = (term: string, known: string) =>
  likeness(term, known) > 0 && (term.startsWith(known) || known.startsWith(term.slice(0, SHORT_WORD + 1)));

/** The word among `known` that `word` is a slip for. A short word with one letter changed is another word. */
export function spellingIn(known: string[], word: string): string | undefined {
  const letters = (text: string) => [...text].sort().join('');
  const mayBeMeant = (each: string) =>
    each[0] === word[0] && (word.length > SHORT_WORD || each.length > word.length || letters(each) === letters(word));
  return word.length < 3 ? undefined : nearest(word, known.filter(mayBeMeant), 1);
}

/** The words of a text, with each value as its kind: "a wash on Friday" is then like "brakes tomorrow". */
function wordsOf(text: string, kinds: Slot[], speaker: Speaker): string[] {
  const marked = spansIn(text, kinds, speaker).reduceRight(
    (rest, { start, end, readings }) => {
      const [slot] = readings.keys();
      return `${rest.slice(0, start)} ${VALUE}${kinds.indexOf(slot as Slot)} ${rest.slice(end)}`;
    },
    text.replaceAll(VALUE, ' '),
  );
  return (
    fold(marked)
      .replace(/n't\b|(?<=\bcan)not\b/g, ' not')
      .match(/#\d+|[\p{L}\p{M}]+/gu) ?? []
  );
}

function kindsOf(tools: Tool[]): Slot[] {
  const slots = tools.flatMap(slotsOf).filter(({ kind }) => ['date', 'time', 'choice', 'code'].includes(kind));
  const keyOf = ({ kind, schema }: Slot) => JSON.stringify([kind, schema.enum, kind === 'code' && schema.pattern]);
  return [...new Map(slots.map((slot) => [keyOf(slot), slot])).values()].slice(0, MAX_KINDS);
}

function createMatcher(catalog: readonly Tool[], speaker: Speaker) {
  const tools = catalog.filter(({ override }) => override.examples?.length);
  const kinds = kindsOf(tools);
  const spelled = new Set<string>();
  const taught = tools.map((tool) => {
    const texts = [
      wordsOfName(tool.name),
      ...tool.description.split(/[.?]\s|\n/, 2),
      ...(tool.override.examples ?? []),
    ];
    const examples = texts.map((text) => {
      const words = wordsOf(text, kinds, speaker);
      for (const word of words) spelled.add(word);
      return { terms: new Set(words.map(termOf)), isComplaint: NEGATION.test(text) };
    });
    return { tool, examples, terms: new Set(examples.flatMap(({ terms }) => [...terms])) };
  });

  const vocabulary = [...spelled];
  const small = new Set(vocabulary.filter(isSmall).map(termOf));
  const weights = new Map<string, number>();
  for (const term of new Set(vocabulary.map(termOf))) {
    const rarity =
      Math.log((tools.length + 1) / taught.filter(({ terms }) => terms.has(term)).length) / Math.log(tools.length + 1);
    weights.set(
      term,
      rarity * (INQUIRY.test(term) || AMOUNT.test(term) ? WORTH.asking : small.has(term) ? WORTH.small : 1),
    );
  }
  // Any sentence may have a day in it, but only one about the catalog names one of its choices.
  const isSubject = (term: string) =>
    term.startsWith(VALUE) ? kinds[Number(term.slice(1))]?.kind === 'choice' : !small.has(term);
  const subjects = [...weights.keys()].filter(isSubject);
  const all = taught.flatMap(({ examples }) => examples);
  const isTopic = (term: string) =>
    (term.startsWith(VALUE) && kinds[Number(term.slice(1))]?.kind === 'code') ||
    (isSubject(term) &&
      !INQUIRY.test(term) &&
      all.filter(({ terms }) => terms.has(term)).length >= Math.max(TOPIC.examples, TOPIC.share * all.length));
  const topics = new Set([...weights.keys()].filter(isTopic));

  function knownAs(word: string): string | undefined {
    const term = termOf(word);
    if (weights.has(term)) return term;
    if (isSmall(word)) return undefined;
    const [alike] = vocabulary
      .filter((known) => !small.has(termOf(known)) && isFormOf(term, termOf(known)))
      .sort((a, b) => likeness(word, b) - likeness(word, a));
    const meant = alike ?? spellingIn(vocabulary, word);
    return meant && termOf(meant);
  }

  const weigh = (terms: Iterable<string>) => [...terms].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);

  return (text: string, speaker: Speaker): Likeness[] => {
    const read =
      tools.length > 0
        ? [...new Set(wordsOf(text, kinds, speaker))].map((word) => ({ word, term: knownAs(word) }))
        : [];
    // Very short words are all one slip apart, so "won" passes for "worn" only beside a word that is surely known.
    const isGuess = (word: string) => word.length < SHORT_WORD && !weights.has(termOf(word));
    const hasSubject = read.some(({ word, term }) => term && isSubject(term) && !isGuess(word));
    const words = read.map(({ word, term }) => ({ word, term: hasSubject || !isGuess(word) ? term : undefined }));
    // A synonym may be of another sense, so it counts for a tool while its word still counts as unknown.
    const synonymOf = (word: string) => synonymsOf(termOf(word)).find((known) => weights.has(known));
    const said = [...new Set(words.flatMap(({ word, term }) => term ?? synonymOf(word) ?? []))];
    const unknown = words
      .filter(({ term }) => !term)
      .map(({ word }) => (isSmall(word) ? WORTH.unknownSmall : WORTH.unknown));
    const whole = unknown.reduce((sum, weight) => sum + weight, weigh(said));
    return taught.flatMap(({ tool, examples, terms }) => {
      const shared = said.filter((term) => terms.has(term));
      const [best] = examples
        .map((example) => ({
          ...example,
          closeness: (2 * weigh(shared.filter((term) => example.terms.has(term)))) / (whole + weigh(example.terms)),
        }))
        .sort((a, b) => b.closeness - a.closeness);
      if (!best?.closeness) return [];
      const counts = best.closeness >= MIN_CLOSENESS_BY_SMALL_WORDS || shared.some((term) => subjects.includes(term));
      const coverage = (weigh(shared) / whole) * (counts ? 1 : 0.25);
      const isOnTopic = shared.some((term) => topics.has(term));
      return { tool, coverage, closeness: best.closeness, isComplaint: best.isComplaint, isOnTopic };
    });
  };
}

const matchers = new WeakMap<readonly Tool[], ReturnType<typeof createMatcher>>();

/** For each tool that has examples and shares a word with `text`. */
export function likenessesOf(tools: readonly Tool[], text: string, speaker: Speaker): Likeness[] {
  // The examples are read once for all users, so not by the clock or the language of the first.
  const matcher =
    matchers.get(tools) ?? createMatcher(tools, { now: 0, timeZone: 'UTC', language: 'en', wording: speaker.wording });
  matchers.set(tools, matcher);
  return matcher(text, speaker);
}
