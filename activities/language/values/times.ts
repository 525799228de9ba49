import { DateTime } from 'luxon';
import { calendarWordsOf } from './calendar-words.js';
import { type Day, dayOf, settingOf } from './dates.js';
import { onlyReading, type Speaker, speaksEnglish } from './reading.js';
import { hasClock, spanFromNow } from './spans.js';

/** The first and last hour that each word can mean. The small hours of a "night" belong to either of two days. */
const HOURS_OF: Record<string, [number, number]> = {
  am: [0, 11],
  pm: [12, 23],
  morning: [1, 11],
  afternoon: [12, 18],
  evening: [16, 23],
  night: [19, 23],
};
const PART_OF_DAY = / ?\b(morning|afternoon|evening|night)\b/;
const CLOCK = /^(at )?(\d\d?)(?:([:. ])([0-5]\d)(?::([0-5]\d))?)?(?: hour)?(?: (am|pm))?$/;
const NOW = /^((right|just) )?now$|^at (present|(this|present) (time|moment|minute)|moment|minute)$/;
const ISO = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d{1,3})?)?(Z|[+-]\d\d:?\d\d)$/i;

/** Reads a time of day as `HH:mm:ss`. */
export function readTime(text: string, speaker: Speaker): string | undefined {
  const { words, part } = withoutPartOfDay(calendarWordsOf(text));
  return /^(at )?midnight$/.test(words) ? '00:00:00' : clockOf(words, part, speaker);
}

/** Reads a moment. It keeps the speaker's offset, so that a confirmation shows the hour that they said. */
export function readDateTime(text: string, speaker: Speaker): string | undefined {
  const moment = ISO.test(text)
    ? DateTime.fromISO(text.toUpperCase().replace(' ', 'T'), { setZone: true })
    : momentOf(calendarWordsOf(text.replace(/(?<=\d)T(?=\d)/i, ' ')), speaker);
  return moment && isoOf(moment);
}

export const isoOf = (moment: DateTime) => moment.toISO({ suppressMilliseconds: true }) ?? undefined;

function momentOf(said: string, speaker: Speaker): DateTime | undefined {
  const span = NOW.test(said) ? { minute: 0 } : spanFromNow(said);
  if (span && hasClock(span)) {
    return DateTime.fromMillis(speaker.now, { zone: speaker.timeZone }).startOf('second').plus(span);
  }
  return onlyReading(momentsOf(said, speaker));
}

/**
 * The moments that a day and a time, in either order, may mean. With `daysOf`, which gives the readings of a day that
 * has several, an hour may be of either half of the day too.
 */
export function momentsOf(said: string, speaker: Speaker, daysOf?: (words: string) => Day[]): DateTime[] {
  const [, local = '', utc] = /^(.*?)( utc| gmt)?$/.exec(said) ?? [];
  const { words, part } = withoutPartOfDay(local);
  const tokens = words.split(' ');
  const splits = tokens.flatMap((_, at) => {
    const halves = [tokens.slice(0, at).join(' '), tokens.slice(at).join(' ')];
    return [halves, halves.toReversed()];
  });
  return splits.flatMap(([date = '', time = '']) => {
    const clear = clockOf(time, part, speaker);
    // The 5 of "Friday 5" is as likely the day of the month.
    const halves = daysOf && /^at |:/.test(time) ? ['am', 'pm'] : [];
    const clocks = clear ? [clear] : halves.flatMap((half) => clockOf(`${time} ${half}`, part, speaker) ?? []);
    if (clocks.length === 0) return [];
    const only = dayOf(date, settingOf(speaker));
    return (only ? [only] : (daysOf?.(date) ?? [])).flatMap((day) =>
      day ? clocks.flatMap((clock) => inZone(`${day.toISODate()}T${clock}`, utc ? 'UTC' : speaker.timeZone)) : [],
    );
  });
}

/** None for a time that daylight saving skips, and two for one that it repeats. */
function inZone(wallClock: string, zone: string): DateTime[] {
  const moment = DateTime.fromISO(wallClock, { zone });
  return moment.toISO()?.startsWith(wallClock) ? moment.getPossibleOffsets() : [];
}

const withoutPartOfDay = (words: string) => ({
  words: words.replace(PART_OF_DAY, '').trim(),
  part: PART_OF_DAY.exec(words)?.[1],
});

function clockOf(words: string, part: string | undefined, speaker: Speaker): string | undefined {
  const [, at, hours, mark, minutes = '00', seconds = '00', half] = CLOCK.exec(asDigits(words)) ?? [];
  if (!hours) return undefined;
  const given = Number(hours);
  const limits = [half, part].flatMap((word) => (word && HOURS_OF[word] ? [HOURS_OF[word]] : []));
  const candidates = limits.length > 0 && given >= 1 && given <= 12 ? [given % 12, (given % 12) + 12] : [given];
  const hour = candidates.find((one) => one < 24 && limits.every(([first, last]) => one >= first && one <= last));
  if (hour === undefined) return undefined;
  if (limits.length === 0) {
    // With no "am" or "evening", the writing itself must show both that this is a time and that the clock has 24 hours.
    const twoDigits = hours.length === 2;
    const clear = speaksEnglish(speaker)
      ? (mark === ':' && twoDigits) || (at && hour > 12)
      : mark === ':' || (at && (mark || twoDigits));
    if (!clear) return undefined;
  }
  return `${String(hour).padStart(2, '0')}:${minutes}:${seconds}`;
}

const asDigits = (words: string) =>
  words
    .replace(/(12 )?noon$/, '12 pm')
    .replace(/half past (\d+)/, '$1 30')
    .replace(/(?:a )?quarter past (\d+)/, '$1 15');
