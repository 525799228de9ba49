// "In 2031" and "next month", as the first and last day of a range.
import { DateTime } from 'luxon';
import type { Speaker } from '../../language/values/index.js';
import { MONTHS, tokensOf } from '../../language/values/vocabulary.js';

const YEAR =
  /(?<=^|(?<!\p{L})(?:in|for|during|about|aastal|в|за|на) )(?:19|20)\d\d(?![\d-]|\.\d)|(?:19|20)\d\d\.? aasta\p{L}*/iu;
const RELATIVE =
  /(?<!\p{L})(?:(?<previous>last|eelmise?l?|прошл\p{L}+)|this|sel(?:lel?)?|эт\p{L}+|(?<next>next|järgmise?l?|следующ\p{L}+)) (?:(?<year>year|aastal?|году?)|month|kuul?|месяце?)(?!\p{L})/iu;
/** These make it another period: "since last year", "the last month of 2030", "March next year". */
const QUALIFIER = /(?<!\p{L})(?:since|before|after|until|from|of|the|alates|kuni|enne) $/iu;

const isQualified = (before: string, after: string) =>
  QUALIFIER.test(before) || tokensOf(`${before} ${after}`).some((token) => MONTHS.includes(token));

export function findPeriod(text: string, { now, timeZone }: Speaker) {
  const [match, ...others] = [YEAR.exec(text), RELATIVE.exec(text)].filter((found) => found !== null);
  if (!match || others.length > 0 || isQualified(text.slice(0, match.index), text.slice(match.index + match[0].length)))
    return undefined;
  const { previous, next, year } = match.groups ?? {};
  const unit = match.groups && !year ? 'month' : 'year';
  const within = match.groups
    ? DateTime.fromMillis(now, { zone: timeZone }).plus({ [unit]: previous ? -1 : next ? 1 : 0 })
    : DateTime.utc(Number.parseInt(match[0], 10));
  const [first, last] = [within.startOf(unit).toISODate(), within.endOf(unit).toISODate()];
  return { first, last, start: match.index, end: match.index + match[0].length };
}
