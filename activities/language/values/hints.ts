// Words that are about a value and do not settle it. `readValue` takes none of them, and here is what each may mean.
import { DateTime } from 'luxon';
import type { Hint } from '../../../protocol/conversation.js';
import type { Choice } from '../../../protocol/policy.js';
import type { Schema } from '../../../protocol/tool.js';
import { calendarWordsOf } from './calendar-words.js';
import { type Day, dayOf, settingOf } from './dates.js';
import { readValue } from './read-value.js';
import type { Speaker } from './reading.js';
import { kindOf } from './schema-kind.js';
import { isoOf, momentsOf } from './times.js';
import { ANY_WEEKDAY, MONTHS, WEEKDAYS } from './vocabulary.js';

const MAX_LENGTH = 80;
const HOURS = new Map<string, Hint['hours']>([
  ['morning', [0, 12]],
  ['afternoon', [12, 18]],
  ['evening', [17, 24]],
]);
const WEEKDAY = new RegExp(`^(?:(next|this|last) )?(${ANY_WEEKDAY})$`);
const SATURDAY = 6;
const MOMENT = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)$/;

/** For a text that is wholly such words, and that `readValue` cannot read. */
export function readHint(said: string, schema: Schema, speaker: Speaker): Hint | undefined {
  if (said.length > MAX_LENGTH) return undefined;
  const kind = kindOf(schema);
  const hours = kind === 'time' ? HOURS.get(calendarWordsOf(said).replace(/^at /, '')) : undefined;
  if (hours) return { said, hours };
  const readings = [...new Set(readingsOf(said, schema, speaker))].filter((reading) => reading !== undefined);
  return readings.length > 0 ? { said, readings: readings as Choice[] } : undefined;
}

function readingsOf(text: string, schema: Schema, speaker: Speaker): unknown[] {
  const read = (variant: string, language = speaker.language) =>
    readValue(variant, schema, { ...speaker, language })?.value;
  switch (kindOf(schema)) {
    case 'date':
      return daysOf(calendarWordsOf(text), speaker).map((day) => day?.toISODate() ?? undefined);
    case 'time':
      return /\d/.test(calendarWordsOf(text)) ? [read(`${text} am`), read(`${text} pm`)] : [];
    case 'date-time':
      return momentsOf(calendarWordsOf(text), speaker, (words) => daysOf(words, speaker)).map(isoOf);
    case 'integer':
    case 'number':
      if (/^-?[1-9]\d{0,2}[.,]\d{3}$/.test(text))
        return [read(`${text.replace(',', '.')}0`), read(text.replace(/[.,]/, ''))];
      // "1,5" is no English, but its writer may be.
      return /\d[.,]\d/.test(text) ? [read(text, 'en'), read(text, 'et')] : [];
    default:
      return [];
  }
}

function daysOf(said: string, speaker: Speaker): Day[] {
  const words = said.replace(/^at /, '');
  const setting = settingOf(speaker);
  const { today } = setting;
  const after = (...days: number[]) => days.map((count) => today.plus({ days: count }));
  const until = (weekday: number) => (weekday - today.weekday + 7) % 7;

  const [, step, name] = WEEKDAY.exec(words) ?? [];
  if (name) {
    const ahead = until(WEEKDAYS.indexOf(name) + 1);
    if (step === 'next') return after(ahead || 7, (ahead || 7) + 7);
    if (step === 'last') return after(ahead - 7, ahead - 14);
    return ahead === 0 ? after(0, 7) : after(ahead, ahead - 7);
  }
  const week = WEEKDAYS.map((_, n) => n + 1 - today.weekday);
  if (words === 'this week') return after(...week.filter((count) => count >= 0));
  if (words === 'next week') return after(...week.map((count) => count + 7));
  if (/^(this )?weekend$/.test(words)) return after(...week.slice(SATURDAY - 1).filter((count) => count >= 0));

  const coming = (days: Day[]) => days.filter((day) => day && day >= today).slice(0, 2);
  if (/^\d\d? th$/.test(words))
    return coming(['this', 'next'].map((month) => dayOf(`${words} ${month} month`, setting)));
  const [, a, b, year] = /^(\d\d?)[-/.](\d\d?)(?:[-/.](\d{4}|\d\d))?$/.exec(words) ?? [];
  const orders = [`${a} ${MONTHS[Number(b) - 1]}`, `${b} ${MONTHS[Number(a) - 1]}`];
  // Nobody writes the month first with a point and no year, and "10.30" is a time.
  if (!year && words.includes('.')) orders.pop();
  const inYears = (date: string) => ['this', 'next'].map((which) => dayOf(`${date} ${which} year`, setting));
  if (year) return orders.map((date) => dayOf(`${date} ${year.length === 2 ? `20${year}` : year}`, setting));
  return a ? orders.map((date) => coming(inYears(date))[0]) : inYears(words);
}

/** The `HH:mm` of a time, or of a moment where it takes place. */
export const clockIn = (value: Choice) => /(?:^|T)(\d\d:\d\d)/.exec(String(value))?.[1];

/** 10.5 for 10:30. */
export function hourOf(value: Choice): number {
  const [hours = Number.NaN, minutes = 0] = clockIn(value)?.split(':').map(Number) ?? [];
  return hours + minutes / 60;
}

const instantOf = (value: unknown) =>
  MOMENT.test(String(value)) ? DateTime.fromISO(String(value)).toMillis() : Number.NaN;

/** A moment is the same in whichever offset it is written. */
export const isSameChoice = (a: unknown, b: Choice) => a === b || instantOf(a) === instantOf(b);

export function choicesMeantBy({ readings, hours }: Hint, choices: Choice[]): Choice[] {
  if (!hours) return choices.filter((choice) => readings?.some((reading) => isSameChoice(reading, choice)));
  return choices.filter((choice) => hourOf(choice) >= hours[0] && hourOf(choice) < hours[1]);
}
