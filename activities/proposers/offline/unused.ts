// The words of a message that mean nothing to a tool, and those of them that the user should hear were not used.
import type { Tool } from '../../../protocol/tool.js';
import { isAmong, termsOf } from '../../language/search/terms.js';
import { findValues, readSmallTalk, type Speaker } from '../../language/values/index.js';
import { BARE_NEGATION, BLANK, CLAUSE, CORRECTION, FILLER, NEGATION } from './cues.js';
import { spellingIn } from './examples.js';
import { slotsFor } from './slots.js';

interface Stretch {
  start: number;
  end: number;
}

const WORD = /[\p{L}\p{M}]+(?:['’]\p{L}+)?/gu;
const WITH_DIGIT = new RegExp(`[^\\s${BLANK}(]*\\d(?:[^\\s${BLANK}]*[\\p{L}\\d])?`, 'gu');

const stretchesOf = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(({ 0: words, index: start }) => ({ words, start, end: start + words.length }));

const isDay = (word: string, speaker: Speaker) =>
  findValues(word, { format: 'date' }, speaker, { all: true }).length > 0;

/** The words that carry meaning, and that neither the tools nor their examples have. */
export function foreignWordsIn(text: string, tools: Tool[], speaker: Speaker): Stretch[] {
  // "My brakes don't work" must not make "I work on Friday" an answer.
  const examples = tools.flatMap(({ override }) => override.examples ?? []).filter((each) => !NEGATION.test(each));
  const known = tools.flatMap((tool) => [
    ...termsOf(`${tool.name} ${tool.description}`),
    ...slotsFor(tool, speaker).flatMap(({ nameTerms, descriptionTerms }) => [...nameTerms, ...descriptionTerms]),
  ]);
  known.push(...termsOf(examples.join(' ')));
  const spelled = examples.join(' ').toLowerCase().match(WORD) ?? [];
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

/**
 * What to name as unused in `message`, of which `rest` has the used values blanked out: each day, time and number, each
 * clause that means nothing to the tools, and foreign words that come together. A lone one is mostly a way of speaking.
 */
export function unusedIn(message: string, rest: string, tools: Tool[], speaker: Speaker): string[] {
  const foreign = foreignWordsIn(rest, tools, speaker);
  const stretches = stretchesOf(rest, CLAUSE).flatMap(({ words: clause, start, end }): Stretch[] => {
    if (readSmallTalk(clause, speaker)) return [];
    const values = [
      ...['date', 'time'].flatMap((format) => findValues(clause, { format }, speaker, { all: true })),
      ...stretchesOf(clause, WITH_DIGIT),
      // The "Friday" of "before Friday" is no value, and must not go unmentioned either.
      ...stretchesOf(clause, WORD)
        .filter(({ words }) => isDay(words, speaker))
        .map(({ start, end }) => ({ start: clause.slice(0, start).search(/(\p{L}+ )?$/u), end })),
    ].map((value) => ({ start: start + value.start, end: start + value.end }));
    const strange = foreign.filter((word) => word.start >= start && word.end <= end);
    const isAllStrange = strange.length > 0 && strange.length >= termsOf(clause).length && !clause.includes(BLANK);
    if ((isAllStrange && clause.trim() !== rest.trim()) || (values.length > 0 && NEGATION.test(clause)))
      return [{ start, end }];
    const runs = joined([...values, ...strange], rest);
    return runs.filter(
      (run) =>
        values.some((value) => value.start < run.end && run.start < value.end) ||
        !strange.some((word) => word.start === run.start && word.end === run.end),
    );
  });
  return stretches.map(({ start, end }) => message.slice(start, end).trim().replace(/\.$/, ''));
}

/** Joins the stretches that have nothing of meaning between them. */
function joined(stretches: Stretch[], text: string): Stretch[] {
  const runs: Stretch[] = [];
  for (const { start, end } of stretches.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    const between = text.slice(last?.end, start);
    if (last && !between.includes(BLANK) && termsOf(between).length === 0) last.end = Math.max(last.end, end);
    else runs.push({ start, end });
  }
  return runs;
}
