import { LRUCache } from 'lru-cache';
import { wholeNumberOf } from './numbers.js';
import { ANY_MONTH, tokensOf } from './vocabulary.js';

/** The most tokens in a spelled number that a date can hold, as in "one thousand nine hundred and eighty six". */
const LONGEST_NUMBER = 7;

/** Ways to say one thing, brought to the way that the grammar knows. They apply in order. */
const REWRITES: [RegExp, string][] = [
  [/\b([ap]) \. m\b/g, '$1m'],
  [/(?<=\d) ([ap])$/g, ' $1m'],
  [/(?<=\d) ([ap]) (?=today|tomorrow|yesterday|on)/g, ' $1m '],
  [/(?<=\d) - th\b/g, ' th'],
  [new RegExp(`(?<=${ANY_MONTH}) [-/] (\\d+)[-/](?=\\d)`, 'g'), ' $1 '],
  [new RegExp(`(\\d+)[-/](\\d+) [-/] (?=${ANY_MONTH})`, 'g'), '$1 $2 '],
  [new RegExp(`(?<=${ANY_MONTH}) [-/] | [-/] (?=${ANY_MONTH})|(?<=\\d{4}) - (?=\\d+:)`, 'g'), ' '],
  [/\b(after|later) lunch\b/g, 'afternoon'],
  [/\b(before|до) lunch\b/g, 'morning'],
  [/\bin the (?=morning|afternoon|evening)|\bat (?=night)/g, ''],
  [/(?<=^| )(the|of|on|[,.]|o'clock)(?= |$)/g, ''],
  [/ +/g, ' '],
  [new RegExp(`\\b(around|about) (?=\\d)(?!\\d+ (th\\b|${ANY_MONTH}))`, 'g'), 'at '],
  [/\bthis (?=morning|afternoon|evening)/g, 'today '],
  [/\blast night\b/g, 'yesterday night'],
  [/\bhour day\b/g, 'afternoon'],
  [/(?<=\d{4}) (year|a)\b|\bin (?=\d{4}$)|(?<=\bth) day\b/g, ''],
  [/ +/g, ' '],
];

/** Each run of words in a message is tried for every parameter that takes a date or a time. */
const known = new LRUCache<string, string>({ max: 2000, memoMethod: rewrite });

/** A date or a time as the grammar reads it: English words, numbers in digits, and nothing that is only padding. */
export const calendarWordsOf = (text: string) => known.memo(text);

function rewrite(text: string): string {
  const spoken = tokensOf(text)
    .join(' ')
    .replace(/(?<=#\d+) - (?=#)/g, ' ');
  const words = withDigits(spoken.split(' '))
    .join(' ')
    .replace(/#(19|20) (?:#(\d\d)|#0 #(\d))\b/g, (_, century, year, digit) => century + (year ?? `0${digit}`))
    .replaceAll(/#(?=\d)/g, '');
  return REWRITES.reduce((result, [from, to]) => result.replace(from, to), words).trim();
}

/** Joins each longest run of number words into one token. */
function withDigits(tokens: string[]): string[] {
  const [first, ...rest] = tokens;
  if (first === undefined) return [];
  if (!first.startsWith('#')) return [first, ...withDigits(rest)];
  for (let length = Math.min(LONGEST_NUMBER, tokens.length); length > 1; length--) {
    const value = wholeNumberOf(tokens.slice(0, length));
    if (value !== undefined) return [`#${value}`, ...withDigits(tokens.slice(length))];
  }
  return [first, ...withDigits(rest)];
}
