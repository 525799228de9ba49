import { exactNumber } from '../schema/scalar.js';
import { type Speaker, speaksEnglish } from './reading.js';
import { tokensOf } from './vocabulary.js';

/** Powers of ten. */
const SCALES = new Map(Object.entries({ thousand: 3, lakh: 5, million: 6, crore: 7, billion: 9, trillion: 12 }));
/** A double holds this many decimal digits exactly. */
const EXACT_DIGITS = 15;
/** A time that Slack and others use as an id. It has 16 digits, and still fits a double. */
const MICROSECONDS = /^[1-4]\d{9}\.\d{6}$/;

/** Reads a number in digits, words or both. An integer past 2^53 comes as a string of its digits. */
export function readNumber(text: string, speaker: Speaker): number | string | undefined {
  // A small "m" is as likely metres or minutes.
  const [, sign, rest = ''] = /^(- ?(?=[\d.])|minus |\+ )?(.*)$/s.exec(
    tokensOf(text.replace(/(?<=\d ?)M$/, ' million')).join(' '),
  ) as string[];
  const size = inDigits(rest, speaker) ?? inWords(rest.replace(/(?<=#\d0) - (?=#)/g, ' '));
  if (size === undefined || !sign || sign === '+ ') return size;
  return typeof size === 'string' ? `-${size}` : 0 - size;
}

/** Reads "21st" or "the twenty-first". */
export function readOrdinal(text: string): number | undefined {
  const [, digits, words] = /^(?:the )?(?:(\d{1,9})(?: -)?|(.+)) th$/.exec(tokensOf(text).join(' ')) ?? [];
  if (digits) return Number(digits);
  // "A third" and "one hundredth" are as likely fractions.
  if (!words || /^a |^#1 \p{L}+$/u.test(words)) return undefined;
  return wholeNumberOf(words.split(' ').filter((token) => token !== '-'));
}

function inDigits(text: string, speaker: Speaker): number | string | undefined {
  const [, written = '', scale] = /^([\d., ]*\d)(?: (\p{L}+))?$/u.exec(text) ?? [];
  const digits = plainDigits(written.replace(/^\. /, '0.'), speaker);
  if (digits === undefined) return undefined;
  if (!scale && /^\d+$/.test(digits)) return Number.isSafeInteger(Number(digits)) ? Number(digits) : digits;
  if (!scale && MICROSECONDS.test(digits)) return exactNumber(digits);
  if (digits.replace(/^[0.]+|\./g, '').length > EXACT_DIGITS) return undefined;
  if (scale === 'dozen') return Number(digits) * 12;
  const power = scale === 'hundred' ? 2 : scale ? SCALES.get(scale) : 0;
  const value = Number(`${digits}e${power}`);
  return value <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

/** Takes out the grouping, and makes the decimal mark a point. */
function plainDigits(written: string, speaker: Speaker): string | undefined {
  // A thousand and more to half the world, and a little over one to the other half.
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(written)) return undefined;
  if (/^(0?\d|[1-9]\d+)(\.\d+)?$/.test(written)) return written;
  if (/^[1-9]\d{0,2}( \d{3})+(\.\d+)?$/.test(written)) return written.replaceAll(' ', '');
  if (speaksEnglish(speaker)) {
    return /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(written) ? written.replaceAll(',', '') : undefined;
  }
  if (/^[1-9]\d{0,2},\d{3}$/.test(written)) return undefined;
  return /^(\d+|[1-9]\d{0,2}([ .]\d{3})+),\d+$/.test(written)
    ? written.replace(/[ .]/g, '').replace(',', '.')
    : undefined;
}

function inWords(text: string): number | undefined {
  if (/^half (a )?dozen$/.test(text)) return 6;
  const [, dozens] = /^(.+) dozen$/.exec(text) ?? [];
  const [, whole, decimals] = /^(?:(.+) )?point((?: #\d){1,9})$/.exec(text) ?? [];
  const [, beforeHalf] = /^(.+) and a half$/.exec(text) ?? [];
  if (dozens === 'a' || text === 'dozen') return 12;
  const value = wholeNumberOf((dozens ?? beforeHalf ?? (decimals ? (whole ?? '#0') : text)).split(' '));
  if (value === undefined) return undefined;
  if (dozens) return value * 12;
  // In "a million and a half" the half is not 0.5.
  if (beforeHalf) return value < 100 ? value + 0.5 : undefined;
  return decimals ? Number(`${value}.${decimals.replace(/\D/g, '')}`) : value;
}

/** The value of tokens that spell exactly one whole number. */
export function wholeNumberOf(tokens: string[]): number | undefined {
  const value = sumOf(tokens);
  return Number.isSafeInteger(value) ? value : undefined;
}

/** Splits at the largest scale word: what is before it multiplies it, and what follows must be smaller. Else NaN. */
function sumOf(tokens: string[]): number {
  const powers = tokens.map((token) => (token === 'hundred' ? 2 : (SCALES.get(token) ?? 0)));
  const power = Math.max(0, ...powers);
  if (power === 0) return belowHundred(tokens);
  const at = powers.lastIndexOf(power);
  const before = tokens.slice(0, at);
  const after = tokens.slice(at + (tokens[at + 1] === 'and' && tokens[at + 2] ? 2 : 1));
  const times = before.length === 0 || before.join() === 'a' ? 1 : sumOf(before);
  const rest = after.length === 0 ? 0 : sumOf(after);
  return powers.indexOf(power) === at && rest < 10 ** power ? times * 10 ** power + rest : Number.NaN;
}

function belowHundred(tokens: string[]): number {
  const [, alone, tens, units] = /^(?:#(\d+)|#([2-9]0) #([1-9]))$/.exec(tokens.join(' ')) ?? [];
  return alone ? Number(alone) : Number(tens) + Number(units);
}
