import type { Config } from '../../../protocol/config/index.js';

/** When, where and in which language a text was said. A `Turn` is one. */
export interface Speaker {
  /** Epoch milliseconds. */
  now: number;
  timeZone: string;
  language: string;
  /** The configuration's `wording`, for its yes and no words. */
  wording?: Config['wording'];
}

/** English groups digits with commas, may put the month first and has a 12-hour clock. The others are read without. */
export const speaksEnglish = ({ language }: Speaker) => /^en\b/.test(language);

/** The one thing that all readings agree on. Two different readings are no better than none. */
export function onlyReading<Value>(readings: (Value | undefined)[]): Value | undefined {
  const found = readings.filter((reading) => reading !== undefined);
  return new Set(found.map((reading) => reading?.valueOf())).size === 1 ? found[0] : undefined;
}
