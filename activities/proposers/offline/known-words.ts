// Which words a tool knows, and which of a message's are foreign to it.

import type { Tool } from '../../../protocol/tool.js';
import { memoized } from '../../../support/lazy.js';
import { nearest } from '../../../support/nearest.js';
import { isEnglishWord } from '../../language/search/related-terms.js';
import { isAmong, stemOf, termsOf } from '../../language/search/terms.js';
import type { Speaker } from '../../language/values/index.js';
import { BARE_NEGATION, CORRECTION, FILLER, NEGATION } from './cues.js';
import { slotsFor } from './slots.js';

export interface Stretch {
  start: number;
  end: number;
}

/** Which of the words of a tool's examples count as known. */
type Share = 'all' | 'usual' | 'none';
type Vocabulary = Record<Share, { words: string[]; terms: string[] }>;

export const WORD = /[\p{L}\p{M}]+(?:['’]\p{L}+)?/gu;
export const SHORT_WORD = 4;
/** A word that is rarer among the examples belongs to someone's story, as "son" and "commute" do, and not to the request. */
const USUAL_FROM = 0.015;

export const stretchesOf = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(({ 0: words, index: start }) => ({ words, start, end: start + words.length }));

/** The word among `known` that `word` is a slip for. A short word with one letter changed is another word. */
export function spellingIn(known: string[], word: string): string | undefined {
  const letters = (text: string) => [...text].sort().join('');
  const mayBeMeant = (each: string) =>
    each[0] === word[0] && (word.length > SHORT_WORD || each.length > word.length || letters(each) === letters(word));
  const meant = word.length < 3 ? undefined : nearest(word, known.filter(mayBeMeant), 1);
  // "Stiff" is no slip for "still".
  return meant && (stemOf(meant) === stemOf(word) || !isEnglishWord(word)) ? meant : undefined;
}

const vocabularyOf = memoized((tool: Tool): Vocabulary => {
  // "My brakes don't work" must not make "I work on Friday" an answer.
  const examples = (tool.override.examples ?? []).filter((each) => !NEGATION.test(each));
  const all = examples.join(' ').toLowerCase().match(WORD) ?? [];
  const counts = new Map<string, number>();
  for (const stem of all.map(stemOf)) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  const usual = all.filter((word) => (counts.get(stemOf(word)) ?? 0) >= USUAL_FROM * examples.length);
  const listOf = (words: string[]) => ({ words: [...new Set(words)], terms: [...new Set(termsOf(words.join(' ')))] });
  return { all: listOf(all), usual: listOf(usual), none: listOf([]) };
});

/** The words that carry meaning, and that neither the tools nor that `share` of their examples have. */
export function foreignWordsIn(text: string, tools: Tool[], speaker: Speaker, share: Share = 'usual'): Stretch[] {
  const known = tools.flatMap((tool) => [
    ...termsOf(`${tool.name} ${tool.description}`),
    ...slotsFor(tool, speaker).flatMap(({ nameTerms, descriptionTerms }) => [...nameTerms, ...descriptionTerms]),
    ...vocabularyOf(tool)[share].terms,
  ]);
  const spelled = tools.flatMap((tool) => vocabularyOf(tool)[share].words);
  const cues = stretchesOf(text, new RegExp(CORRECTION, 'giu'));
  return stretchesOf(text, WORD).filter(
    ({ words: word, start }) =>
      !FILLER.test(word) &&
      !BARE_NEGATION.test(word) &&
      !cues.some((cue) => cue.start <= start && start < cue.end) &&
      termsOf(word).some((term) => !isAmong(known, term)) &&
      !spellingIn(spelled, word.toLowerCase()),
  );
}
