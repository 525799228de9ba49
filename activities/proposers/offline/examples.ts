// How like a tool's `examples` a sentence is. Unlike a search, it counts small words too: "where are you?" has no others.
import type { Tool } from '../../../protocol/tool.js';
import { own } from '../../../support/json.js';
import { wordsOfName } from '../../language/schema/names.js';
import { type Features, type Match, trainClassifier } from '../../language/search/classifier.js';
import { STOP_WORDS } from '../../language/search/stop-words.js';
import { isAmong, stemOf } from '../../language/search/terms.js';
import type { Speaker } from '../../language/values/index.js';
import { fold } from '../../language/values/vocabulary.js';
import { FILLER, INQUIRY, NEGATION } from './cues.js';
import { SHORT_WORD, spellingIn } from './known-words.js';
import { type Slot, slotsOf } from './slots.js';
import { spansIn } from './spans.js';

export interface Likeness {
  tool: Tool;
  /** From 0 to 1, how sure it is that the sentence is for this tool. */
  confidence: number;
  /** From 0 to 1, how much of the sentence the tool's examples account for between them. */
  coverage: number;
  /** From 0 to 1, how like the sentence the nearest of them is. */
  closeness: number;
  /** That example is a negation. */
  isComplaint: boolean;
  /** That example asks what, how or when. */
  isInquiry: boolean;
  /** The sentence has a code, a choice, or a word with a meaning of its own that some tool's examples have too. */
  isOnTopic: boolean;
  /** From 0 to 1, the share of its words with a meaning that no tool's examples have, or that are codes this tool cannot take. */
  unknownShare: number;
}

const MAX_KINDS = 40;
const MAX_TOOLS = 8;
const MAX_OTHERS = 50;
/** Any sentence is about this like some example. It stands in for the examples that a rival lacks. */
const CHANCE_CLOSENESS = 0.3;
/** Words are compared in pieces of this length, which forgives endings, compounds and slips in any language. */
const PIECE = 4;
/** The pieces of a long word count for less each, or it would drown the short words. */
const DAMPING = 0.25;
const PAIR_WEIGHT = 0.6;
const VALUE = '#';

export const hasExamples = ({ override }: Tool) => Boolean(override.examples?.length);

const isSmall = (word: string) => STOP_WORDS.has(word) || FILLER.test(word);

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
      .match(/#?\d+|[\p{L}\p{M}]+|\p{Extended_Pictographic}/gu) ?? []
  );
}

function piecesOf(word: string): string[] {
  const whole = ` ${word} `;
  const count = word.startsWith(VALUE) ? 0 : whole.length - PIECE + 1;
  return [whole, ...Array.from({ length: Math.max(count, 0) }, (_, at) => whole.slice(at, at + PIECE))];
}

/** Each word's pieces, and each pair of words, which tells "how much" from "how do". */
function featuresOf(words: string[]): Features {
  const pieces = words.map(piecesOf).flatMap((all) => all.map((piece) => [piece, all.length ** -DAMPING] as const));
  return new Map([...pieces, ...words.map((word, n) => [`${words[n - 1] ?? ''}+${word}`, PAIR_WEIGHT] as const)]);
}

function kindsOf(tools: Tool[]): Slot[] {
  const slots = tools.flatMap(slotsOf).filter(({ kind }) => ['date', 'time', 'choice', 'code'].includes(kind));
  const keyOf = ({ kind, schema }: Slot) => JSON.stringify([kind, schema.enum, kind === 'code' && schema.pattern]);
  return [...new Map(slots.map((slot) => [keyOf(slot), slot])).values()].slice(0, MAX_KINDS);
}

/** What a tool is called and said to do are examples too. */
const textsOf = ({ name, description, override }: Tool, { wording = {} }: Speaker) => [
  wordsOfName(name),
  ...description.split(/[.?]\s|\n/, 2),
  ...Object.values(wording).flatMap(({ labels }) => own(labels, name) ?? []),
  ...(override.examples ?? []),
];

/** A likely tool is still doubtful if its nearest example is far off, or no nearer than another tool's. */
function confidenceIn(match: Match<unknown>, all: Match<unknown>[], floor: number): number {
  const { probability, closeness } = match;
  const lead = closeness - Math.max(floor, ...all.filter((other) => other !== match).map((other) => other.closeness));
  return Math.max(0, Math.min(1, (probability + closeness / 2 + lead / 2) / 1.75));
}

function createMatcher(catalog: readonly Tool[], speaker: Speaker) {
  const tools = catalog.filter(hasExamples);
  const kinds = kindsOf(tools);
  // With nothing to tell it from, the only tool that has examples would take every sentence.
  const others = tools.length > 0 ? catalog.filter((tool) => !hasExamples(tool)).slice(0, MAX_OTHERS) : [];
  const examples = [...tools, ...others].flatMap((tool) =>
    textsOf(tool, speaker).map((text) => {
      const words = wordsOf(text, kinds, speaker);
      return { class: tool, text, words, features: featuresOf(words) };
    }),
  );
  const floor = others.length > 0 || tools.length === 1 ? CHANCE_CLOSENESS : 0;
  const classify = trainClassifier(examples);
  const known = new Set(examples.flatMap(({ words }) => words.flatMap(piecesOf)));
  const stems = [...new Set(examples.flatMap(({ words }) => words.map(stemOf)))];
  const vocabulary = [...new Set(examples.flatMap(({ text }) => wordsOf(text, [], speaker)))];

  /** What was meant may be a value, as for "punture". */
  function corrected(word: string): string {
    const meant = !isSmall(word) && !known.has(` ${word} `) && spellingIn(vocabulary, word);
    return (meant && wordsOf(meant, kinds, speaker)[0]) || word;
  }

  const kindOf = (word: string) => (word.startsWith(VALUE) ? kinds[Number(word.slice(1))]?.kind : undefined);

  function isSubject(word: string): boolean {
    // Any sentence may have a day in it, but only one about the catalog has one of its choices or codes.
    if (word.startsWith(VALUE)) return ['choice', 'code'].includes(kindOf(word) ?? '');
    const pieces = piecesOf(word);
    return !isSmall(word) && 2 * pieces.filter((piece) => known.has(piece)).length >= pieces.length;
  }

  const isUnknown = (word: string) => /^\p{L}{2}/u.test(word) && !isAmong(stems, stemOf(word));

  function unknownSharesOf(words: string[]): (tool: Tool) => number {
    const meaningful = words.filter((word) => !isSmall(word));
    const unknown = meaningful.filter(isUnknown).length;
    const codes = meaningful.filter((word) => kindOf(word) === 'code').length;
    const takesCode = (tool: Tool) => slotsOf(tool).some(({ kind }) => kind === 'code');
    return (tool) => (unknown + (takesCode(tool) ? 0 : codes)) / Math.max(meaningful.length, 1);
  }

  return (text: string, speaker: Speaker): Likeness[] => {
    const typed = tools.length > 0 ? wordsOf(text, kinds, speaker) : [];
    // Very short words are all one slip apart, so "won" passes for "worn" only beside a word that is surely known.
    const surely = typed.map((word) => (word.length < SHORT_WORD ? word : corrected(word)));
    const isOnTopic = surely.some(isSubject);
    const words = isOnTopic ? surely.map((word) => (word.length < SHORT_WORD ? corrected(word) : word)) : surely;
    const unknownShareFor = unknownSharesOf(words);
    const matches = classify(featuresOf(words), MAX_TOOLS);
    return matches
      .filter(({ example }) => hasExamples(example.class))
      .map((match) => ({
        tool: match.example.class,
        confidence: confidenceIn(match, matches, floor),
        coverage: match.coverage,
        closeness: match.closeness,
        isComplaint: NEGATION.test(match.example.text),
        isInquiry: INQUIRY.test(match.example.text),
        isOnTopic,
        unknownShare: unknownShareFor(match.example.class),
      }))
      .sort((a, b) => b.confidence - a.confidence);
  };
}

const matchers = new WeakMap<readonly Tool[], ReturnType<typeof createMatcher>>();

/** Likeliest first, for the tools that have examples and share a piece of a word with `text`. */
export function likenessesOf(tools: readonly Tool[], text: string, speaker: Speaker): Likeness[] {
  // The examples are read once for all users, so not by the clock or the language of the first.
  const matcher =
    matchers.get(tools) ?? createMatcher(tools, { now: 0, timeZone: 'UTC', language: 'en', wording: speaker.wording });
  matchers.set(tools, matcher);
  return matcher(text, speaker);
}
