// A phrase may mean something else among its neighbours: "Friday" does in "next Friday", and "5" in "5 March".
import type { Kind } from './schema-kind.js';
import { ANY_MONTH, ANY_WEEKDAY, tokensOf } from './vocabulary.js';

/** Characters on either side that are looked at. */
const REACH = 40;

const NEGATED = /\b(not|no|than|instead of)( (a|the|on|at|for))?$/;
const DATE_BEGUN = new RegExp(`\\b(next|last|this|every|before|after|(day|week|month|year) from|${ANY_WEEKDAY})$`);
const DATE_GOES_ON = new RegExp(
  `^(, )?(of |the )?((next|last|week)\\b|(after|before)\\b(?! lunch)|(\\d+ (\\. )?)?(${ANY_MONTH})|\\d{4}|\\d+[-/.]\\d+[-/.]|#?\\d+ th)`,
);
/** The grammar knows no plurals, and would take "years ago" for one year. */
const UNCOUNTED_AGO =
  /^((day|week|month|year)s ago|(päev|nädal|kuu|aasta)\p{L}+ tagasi|(дн[яе]й?|недел[ьи]|месяц(а|ев)|года|лет) назад)$/iu;
const TIME_GOES_ON =
  /^(in the |at |this |today |tomorrow )?(morning|afternoon|evening|night|utc|gmt|bst|[ecmp][sd]?t|[ecw]es?t)\b/;
const IN_DATE_BEFORE = new RegExp(`\\b(${ANY_MONTH})( \\d\\d?( th)?( ,)?)?$`);
const IN_DATE_AFTER = new RegExp(`^(\\. |of )?(${ANY_MONTH}|am|pm|o'clock)\\b`);

const SCALE = /^((hundred|thousand|million|billion|trillion|dozen|lakh|crore)s?|k|mln|bn)\b/;

const wordsBefore = (text: string, start: number) => tokensOf(text.slice(Math.max(0, start - REACH), start)).join(' ');

/** As "Tuesday" does in "not on Tuesday" and "Friday instead of Tuesday". */
export const followsNegation = (text: string, start: number) => NEGATED.test(wordsBefore(text, start));

/** As "past" does in "I'll drop past Friday", which is no day gone by. */
export const belongsToVerb = (text: string, start: number) =>
  /^past\b/i.test(text.slice(start, start + REACH)) &&
  /\b(drop|swing|come|coming|pop|call|ride|go|run|stop)( it)?$/.test(wordsBefore(text, start));

/** The calendar's grammar passes over "on". But in "10:30 on Friday" it begins the day, and is no part of the time. */
export const endsInPadding = (kind: Kind, phrase: string) =>
  /date|time/.test(kind) && tokensOf(phrase.slice(phrase.lastIndexOf(' ') + 1)).join() === 'on';

export function standsAlone(kind: Kind, text: string, { start, end }: { start: number; end: number }): boolean {
  const phrase = text.slice(start, end);
  const before = wordsBefore(text, start);
  const after = tokensOf(text.slice(end, end + REACH)).join(' ');
  const isWholeDate = () =>
    !/^(sat|sun|wed|mon)$/.test(phrase) &&
    // "A day later" counts from some day that was spoken of, and seldom from today.
    tokensOf(phrase).at(-1) !== 'later' &&
    !UNCOUNTED_AGO.test(phrase) &&
    !DATE_BEGUN.test(before) &&
    (/\d{4}/.test(phrase) || !DATE_GOES_ON.test(after));

  if (kind === 'boolean') return /(^|[,.;!])$/.test(before) && /^($|[,.;!])/.test(after);
  switch (kind) {
    case 'date':
      return isWholeDate();
    case 'time':
      return !TIME_GOES_ON.test(after) && !/\bgood$/.test(before) && !IN_DATE_AFTER.test(after);
    case 'date-time':
      return isWholeDate() && !TIME_GOES_ON.test(after);
    case 'integer':
    case 'number': {
      // A spelled ordinal, and the "one" of "which one", are seldom amounts.
      const isProse =
        !/\d/.test(phrase) && (tokensOf(phrase).includes('th') || /\b(which|this|that|the)$/.test(before));
      // "1 500,50" and "3 millions" may be beyond the reader, but they are not 1 and 3.
      const isPart =
        SCALE.test(after) ||
        (/\d$/.test(phrase) && /^\s\d{3}(?!\d)/.test(text.slice(end, end + REACH))) ||
        (/^\d{3}(?!\d)/.test(phrase) && /(?<!\d)\d{1,3}\s$/.test(text.slice(Math.max(0, start - REACH), start)));
      return !isProse && !isPart && !IN_DATE_BEFORE.test(before) && !IN_DATE_AFTER.test(after);
    }
    default:
      return true;
  }
}
