// The parts of a message that the user should hear were not used.
import type { Tool } from '../../../protocol/tool.js';
import { termsOf } from '../../language/search/terms.js';
import { findValues, readSmallTalk, type Speaker } from '../../language/values/index.js';
import { BLANK, CLAUSE, NEGATION } from './cues.js';
import { hasExamples } from './examples.js';
import type { Hearing } from './hearing.js';
import { foreignWordsIn, type Stretch, stretchesOf, WORD } from './known-words.js';
import { doubtsAmong, routesFor } from './route.js';

const WITH_DIGIT = new RegExp(`[^\\s${BLANK}(]*\\d(?:[^\\s${BLANK}]*[\\p{L}\\d])?`, 'gu');

const isDay = (word: string, speaker: Speaker) =>
  findValues(word, { format: 'date' }, speaker, { all: true }).length > 0;

function asksForAnother(clause: string, tools: Tool[], hearing: Hearing): boolean {
  if (!hearing.catalog.tools.some(hasExamples) || clause.includes(BLANK)) return false;
  const routes = routesFor(hearing.catalog.tools, clause, hearing);
  const [best] = routes;
  return best !== undefined && hasExamples(best.tool) && !tools.includes(best.tool) && !doubtsAmong(routes);
}

/**
 * What to name as unused in `message`, of which `rest` has the used values blanked out: each day, time and number, each
 * clause that means nothing to the tools or asks for another, and foreign words that come together. A lone one is
 * mostly a way of speaking.
 */
export function unusedIn(message: string, rest: string, tools: Tool[], hearing: Hearing): string[] {
  const foreign = foreignWordsIn(rest, tools, hearing, 'all');
  const unusual = foreignWordsIn(rest, tools, hearing, 'usual');
  const stretches = stretchesOf(rest, CLAUSE).flatMap(({ words: clause, start, end }): Stretch[] => {
    if (readSmallTalk(clause, hearing)) return [];
    const values = [
      ...['date', 'time'].flatMap((format) => findValues(clause, { format }, hearing, { all: true })),
      ...stretchesOf(clause, WITH_DIGIT),
      // The "Friday" of "before Friday" is no value, and must not go unmentioned either.
      ...stretchesOf(clause, WORD)
        .filter(({ words }) => isDay(words, hearing))
        .map(({ start, end }) => ({ start: clause.slice(0, start).search(/(\p{L}+ )?$/u), end })),
    ].map((value) => ({ start: start + value.start, end: start + value.end }));
    const isInClause = (word: Stretch) => word.start >= start && word.end <= end;
    const strange = foreign.filter(isInClause);
    const isAllStrange =
      strange.length > 0 && unusual.filter(isInClause).length >= termsOf(clause).length && !clause.includes(BLANK);
    const isApart = clause.trim() !== rest.trim() && (isAllStrange || asksForAnother(clause, tools, hearing));
    if (isApart || (values.length > 0 && NEGATION.test(clause))) return [{ start, end }];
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
