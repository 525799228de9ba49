// The parts of a message that the user should hear were not used.
import type { Tool } from '../../../protocol/tool.js';
import { termsOf } from '../../language/search/terms.js';
import { findValues, readSmallTalk, type Speaker } from '../../language/values/index.js';
import { BLANK, CLAUSE, NEGATION } from './cues.js';
import { foreignWordsIn, type Stretch, stretchesOf, WORD } from './known-words.js';

const WITH_DIGIT = new RegExp(`[^\\s${BLANK}(]*\\d(?:[^\\s${BLANK}]*[\\p{L}\\d])?`, 'gu');

const isDay = (word: string, speaker: Speaker) =>
  findValues(word, { format: 'date' }, speaker, { all: true }).length > 0;

/**
 * What to name as unused in `message`, of which `rest` has the used values blanked out: each day, time and number, each
 * clause that means nothing to the tools, and foreign words that come together. A lone one is mostly a way of speaking.
 */
export function unusedIn(message: string, rest: string, tools: Tool[], speaker: Speaker): string[] {
  const foreign = foreignWordsIn(rest, tools, speaker, 'all');
  const unusual = foreignWordsIn(rest, tools, speaker, 'usual');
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
    const isInClause = (word: Stretch) => word.start >= start && word.end <= end;
    const strange = foreign.filter(isInClause);
    const isAllStrange =
      strange.length > 0 && unusual.filter(isInClause).length >= termsOf(clause).length && !clause.includes(BLANK);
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
