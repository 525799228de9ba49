// Lengths of time, as in "in two weeks" and "1 month and 21 days ago".
import type { DurationLikeObject } from 'luxon';

type Unit = 'year' | 'month' | 'week' | 'day' | 'hour' | 'minute';

const AMOUNT = /(?:(\d{1,4}|a) )?(year|month|fortnight|week|day|hour|minute)(?: and | |$)/gy;

/** Reads "2 week 3 day". `sign` is -1 for a span that goes back. */
export function spanOf(words: string, sign: number): DurationLikeObject | undefined {
  const text = words.replace(/^(a )?half (a )?hour$/, '30 minute');
  const amounts = [...text.matchAll(AMOUNT)];
  if (!text || amounts.map(([amount]) => amount).join('') !== text) return undefined;
  const span: Partial<Record<Unit, number>> = {};
  for (const [, count, name] of amounts) {
    const [unit, size] = name === 'fortnight' ? (['week', 2] as const) : [name as Unit, 1];
    if (unit in span) return undefined;
    span[unit] = sign * size * (count && count !== 'a' ? Number(count) : 1);
  }
  return span;
}

/** Reads a span that counts from the present. */
export function spanFromNow(words: string): DurationLikeObject | undefined {
  const [, within, ahead, back] =
    /^(?:in (.+?)(?: time| from now)?|(.+) (?:later|from now)|(.+) ago)$/.exec(words) ?? [];
  return spanOf(within ?? ahead ?? back ?? '', back ? -1 : 1);
}

export const hasClock = (span: DurationLikeObject) => 'hour' in span || 'minute' in span;
