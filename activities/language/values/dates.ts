// Days are midnights in UTC here, so that no daylight saving disturbs the counting.
import { DateTime } from 'luxon';
import { holidayIn } from './holidays.js';
import { onlyReading, type Speaker, speaksEnglish } from './reading.js';
import { hasClock, spanFromNow, spanOf } from './spans.js';
import { ANY_WEEKDAY, MONTHS, WEEKDAYS } from './vocabulary.js';

export type Day = DateTime | undefined;
interface Setting {
  today: DateTime;
  english: boolean;
}

const NEAR_DAYS = new Map(Object.entries({ yesterday: -1, today: 0, tomorrow: 1 }));
const STEPS = new Map(Object.entries({ last: -1, this: 0, next: 1 }));
const WEEKDAY = new RegExp(`(?:\\bat )?\\b(${ANY_WEEKDAY})\\b`);
const SUNDAY = 7;

export function settingOf(speaker: Speaker): Setting {
  const { year, month, day } = DateTime.fromMillis(speaker.now, { zone: speaker.timeZone });
  return { today: DateTime.utc(year, month, day), english: speaksEnglish(speaker) };
}

/** The day that `words`, from `calendarWordsOf`, can only mean. */
export function dayOf(words: string, setting: Setting): Day {
  return (
    counted(words, setting) ??
    holiday(words, setting) ??
    byWeekday(words, setting) ??
    inDigits(words, setting) ??
    byMonth(words, setting)
  );
}

/** "tomorrow", "in 3 days", "two weeks before 13 May 1999" */
function counted(words: string, setting: Setting): Day {
  if (NEAR_DAYS.has(words)) return setting.today.plus({ days: NEAR_DAYS.get(words) });
  const fromNow = spanFromNow(words);
  if (fromNow) return hasClock(fromNow) ? undefined : setting.today.plus(fromNow);
  const [, length = '', direction, anchor = ''] = /^(?:in )?(.+?) (after|from|before) (.+)$/.exec(words) ?? [];
  const span = spanOf(length, direction === 'before' ? -1 : 1);
  // "The week after" is a whole week, where "a week after" is one day.
  if (!span || hasClock(span) || /^(week|month|year)$/.test(length)) return undefined;
  return dayOf(anchor, setting)?.plus(span);
}

/** "Christmas 2031", "next Easter" */
function holiday(words: string, { today }: Setting): Day {
  const [, step, name = '', year] = /^(?:(next|last|this) )?(\D+?)(?: (\d{4}))?$/.exec(words) ?? [];
  if (year) return step ? undefined : holidayIn(Number(year), name);
  const day = holidayIn(today.year, name);
  if (!day || step === 'this') return day;
  if (step === 'next') return day > today ? day : holidayIn(today.year + 1, name);
  if (step === 'last') return day < today ? day : holidayIn(today.year - 1, name);
  return ifSoon(day, today);
}

/** "Friday", "Tuesday next week", "Monday the 24th". Never "next Friday", on which people disagree. */
function byWeekday(words: string, setting: Setting): Day {
  const [found, name = ''] = WEEKDAY.exec(words) ?? [];
  if (!found) return undefined;
  const { today, english } = setting;
  const weekday = WEEKDAYS.indexOf(name) + 1;
  const rest = words.replace(found, '').replace(/^at /, '').replace('  ', ' ').trim();
  const ahead = weekday - today.weekday;
  const inWeek = (weeks: number) => today.plus({ days: ahead + 7 * weeks });

  if (/^(|(this )?coming)$/.test(rest)) return ahead === 0 ? undefined : inWeek(ahead > 0 ? 0 : 1);
  if (/^(this )?past$/.test(rest)) return inWeek(ahead < 0 ? 0 : -1);
  if (rest === 'this') return ahead >= 0 ? inWeek(0) : undefined;
  if (rest === 'last') return ahead >= 0 ? inWeek(-1) : undefined;
  const weeks = STEPS.get(/^(\w+) week$/.exec(rest)?.[1] ?? '');
  // In English a Sunday ends one week or begins the next.
  if (weeks !== undefined) return english && [weekday, today.weekday].includes(SUNDAY) ? undefined : inWeek(weeks);

  const dayOfMonth = /^(\d\d?) th$/.exec(rest)?.[1];
  const days = dayOfMonth
    ? [-1, 0, 1].map((months) => inMonth(today.plus({ months }), dayOfMonth))
    : [dayOf(rest, setting)];
  return onlyReading(days.filter((day) => day?.weekday === weekday));
}

/** "2031-03-05", "21/04/2016": every order in use is tried, and they must agree. */
function inDigits(words: string, { today, english }: Setting): Day {
  const [, a = '', mark, b = '', c = ''] = /^(\d{4}|\d\d?)([-/. ])(\d\d?)\2(\d{4}|\d\d?)$/.exec(words) ?? [];
  if (!mark || (mark === ' ' && a.length < 4 && c.length < 4)) return undefined;
  if (a.length === 4) return dateOf(Number(a), b, c);
  const dayFirst = dateOf(yearOf(c, today), b, a);
  if (mark === '.' && !english) return dayFirst;
  const yearFirst = c.length === 2 ? dateOf(yearOf(a, today), b, c) : undefined;
  const day = onlyReading([dayFirst, dateOf(yearOf(c, today), a, b), yearFirst]);
  return dayFirst || !yearFirst ? day : undefined;
}

/** "5 March 2031", "March 5th", "the 20th of next month" */
function byMonth(words: string, { today }: Setting): Day {
  const [, dayOfMonth = '', step = ''] = /^(\d\d?)(?: th)? (\w+) month$/.exec(words) ?? [];
  if (STEPS.has(step)) return inMonth(today.plus({ months: STEPS.get(step) }), dayOfMonth);

  const [, date = '', yearStep = ''] = /^(.*?)(?: (last|this|next) year)?$/.exec(words) ?? [];
  const tokens = date.replace(/(?<=\b\d\d?) th\b/, '').split(' ');
  const month = MONTHS.findIndex((name) => tokens.includes(name)) + 1;
  const numbers = tokens.filter((token) => /^\d+$/.test(token));
  if (month === 0 || numbers.length !== tokens.length - 1 || numbers.length > (yearStep ? 1 : 2)) return undefined;
  const [day, year] = numbers[0]?.length === 4 ? numbers.toReversed() : numbers;
  // A year up to 31 could as well be the day, or an hour.
  if (year) return Number(year) > 31 ? dateOf(yearOf(year, today), month, day) : undefined;
  if (yearStep) return dateOf(today.year + (STEPS.get(yearStep) ?? 0), month, day);
  return ifSoon(dateOf(today.year, month, day), today);
}

/** With no year given, "this year's", "the next" and "the nearest" agree only on a day in the coming half year. */
const ifSoon = (day: Day, today: DateTime) =>
  day && day >= today && day < today.plus({ months: 6 }) ? day : undefined;

const inMonth = ({ year, month }: DateTime, day: string) => dateOf(year, month, day);

function dateOf(year: number | undefined, month: number | string, day = ''): Day {
  if (year === undefined || year < 1000) return undefined;
  const date = DateTime.utc(year, Number(month), Number(day));
  return date.isValid ? date : undefined;
}

/** Two digits name a year from 70 years back to 10 ahead. The years between could be in either century. */
function yearOf(digits: string, today: DateTime): number | undefined {
  if (digits.length !== 2) return Number(digits);
  return [1900, 2000]
    .map((century) => century + Number(digits))
    .find((year) => year >= today.year - 70 && year <= today.year + 10);
}
