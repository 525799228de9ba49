import { DateTime } from 'luxon';

/** Month and day, by English name. Feasts whose day depends on the country, such as Mother's Day, are left out. */
const FIXED = new Map(
  Object.entries({
    'new year': [1, 1],
    valentine: [2, 14],
    halloween: [10, 31],
    'christmas eve': [12, 24],
    christmas: [12, 25],
    boxing: [12, 26],
    'new year eve': [12, 31],
  }),
);
const DAYS_FROM_EASTER = new Map(
  Object.entries({ 'good friday': -2, easter: 0, 'easter sunday': 0, 'easter monday': 1 }),
);

export function holidayIn(year: number, words: string): DateTime | undefined {
  const name = words.replace(/'?s\b(?<!christmas)| day$/g, '');
  const [month, day] = FIXED.get(name) ?? [];
  if (month && day) return DateTime.utc(year, month, day);
  const days = DAYS_FROM_EASTER.get(name);
  return days === undefined ? undefined : westernEaster(year).plus({ days });
}

/** The Gregorian computus: the Sunday after the first church full moon of spring. */
function westernEaster(year: number): DateTime {
  const golden = year % 19;
  const century = Math.floor(year / 100);
  const moon = (19 * golden + 15 + century - Math.floor(century / 4) - Math.floor((8 * century + 13) / 25)) % 30;
  const days = moon === 29 || (moon === 28 && golden > 10) ? moon - 1 : moon;
  const fullMoon = DateTime.utc(year, 3, 21).plus({ days });
  return fullMoon.plus({ days: 7 - (fullMoon.weekday % 7) });
}
