// Whether a text mentions a value, however people type it and models rewrite it. Part of a longer id is no mention.

import type { Schema } from '../../../protocol/tool.js';
import { escapeRegExp } from '../../../support/text.js';
import { examplesOf } from '../../language/schema/examples.js';
import { wordsOfName } from '../../language/schema/names.js';
import { EMAIL } from './identifier.js';

/** What is known of the parameter that a value is for. */
export interface Parameter {
  schema?: Schema | undefined;
  name?: string | undefined;
}

/** A longer value is prose, and must be there as it is. The limit also bounds the work at each place in a text. */
const MAX_ID_CHARS = 128;

// One spelling

const DIGIT = /\p{Nd}/u;
const VARIED = /(?![ \d-])[\p{Nd}\p{Pd}\p{Zs}\p{Cf}\u2212\uFF01-\uFF5E]/gu;
const plainChars = new Map<string, string>();

function plainChar(char: string): string {
  if (/[\p{Pd}\u2212]/u.test(char)) return /[—―]/.test(char) ? ' — ' : '-';
  if (!DIGIT.test(char)) return /\p{Cf}/u.test(char) ? '' : char.normalize('NFKC');
  // Unicode lays out every script's digits in order from zero, some in several rows one after another.
  const code = char.codePointAt(0) ?? 0;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/** Not NFKC throughout, which would make "10²" a hundred and two. */
const plain = (text: string) =>
  text
    .normalize('NFC')
    .replace(VARIED, (char) => plainChars.get(char) ?? plainChars.set(char, plainChar(char)).get(char) ?? char);

const unescaped = (text: string) =>
  text
    .replace(/(\\(u[\da-fA-F]{4}|["\\/bfnrt])){1,64}/g, (escapes) => JSON.parse(`"${escapes}"`))
    .replace(/(%[\da-fA-F]{2}){1,64}/g, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString());

/** The texts to search: this one in one spelling, and the same without the escapes of JSON and of links. */
export const formsOf = (text: string): string[] => [...new Set([text, unescaped(text)])].map(plain);

// Where an id begins and ends

/** A letter or digit, unless of a script that puts no space before a code. */
const WORD = String.raw`[[\p{L}\p{N}]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]]`;

// These classes take a millisecond to compile, so they are kept out of the pattern that each value gets.
const edges = (before: string, after: string) => ({
  start: new RegExp(`(?<!${before})`, 'vy'),
  end: new RegExp(`(?!${after})`, 'vy'),
});
/**
 * 12 is not in "3.12", nor 1001 in "A-1001", "card_1001" or "1001-2", nor 555-0132 in "(415) 555-0132".
 * A hyphen may join it to an ordinary word, as in "order-1001" and the link "/1001-brass-bell", or to a case ending,
 * as in the Estonian "1001-le".
 */
const TOKEN_EDGES = edges(
  String.raw`${WORD}_?|\d[.,](?=\d{1,2}\b)|\d\) (?=\d{3}-\d)|${WORD}-(?<!(?<!${WORD})\p{L}\p{Ll}{2,20}-)`,
  String.raw`_?${WORD}|(?<=\d)\.\d|-(?!\p{Ll}{2,20}(?!${WORD}))${WORD}`,
);
/** An id this long is whole whatever a link joins it to, as in "/Plan-for-Q3-5f2a…". */
const LONG_ID = { chars: 32, edges: edges(WORD, WORD) };
/** "ann@x.co" is not in "jo.ann@x.co", nor in "ann@x.co.uk". */
const EMAIL_EDGES = edges(String.raw`${WORD}[._%+\-]?`, String.raw`[.\-]?${WORD}`);
/** "2200 2210" is not in "2200 2210 2014". */
const GROUP_EDGES = edges(String.raw`\d\d\)? \(?(?=\d)`, String.raw` \d\d`);

function fits({ start, end }: ReturnType<typeof edges>, text: string, from: number, to: number): boolean {
  [start.lastIndex, end.lastIndex] = [from, to];
  return start.test(text) && end.test(text);
}

/** An IBAN's check digits show that it is whole, even with an amount right after it. */
function isIban(id: string): boolean {
  if (!/^[a-z]{2}\d\d[a-z\d]{11,30}$/i.test(id)) return false;
  const digits = [...id.slice(4), ...id.slice(0, 4)].map((char) => Number.parseInt(char, 36));
  return BigInt(digits.join('')) % 97n === 1n;
}

// The ways to write one

const SEPARATORS = /[\s()._/-]+/g;
const GAP = '[ ()._/-]{0,3}';
/** The lengths at which an id may be grouped in any way. An IBAN has up to 34 characters. */
const SPREAD = { min: 6, max: 36 };
const spread = (chars: string) => [...chars].join(GAP);

/** At other lengths separators vary only between a letter and a digit, since "1-23" is not "12-3". */
function spellingOf(id: string): string {
  const chars = id.replace(SEPARATORS, '');
  if (!/^[\p{L}\d][\p{L}\d\s()._/-]*$/u.test(id) || !/\d/.test(id) || /^\d+\.\d+$/.test(id)) return escapeRegExp(id);
  if (chars.length >= SPREAD.min && chars.length <= SPREAD.max) return spread(chars);
  return id
    .split(/(?<=\p{L})[ _-]?(?=\d)|(?<=\d)[ _-]?(?=\p{L})/u)
    .map(escapeRegExp)
    .join('[ _-]?');
}

/** No calling code begins another, so its first digits tell its length (ITU-T E.164). */
const COUNTRY_CODE =
  '[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|(?:2[1-689]|3[578]|42|5[09]|6[7-9]|8[0578]|9[679])\\d';
const INTERNATIONAL = new RegExp(`^(?:\\+|00|(?=\\d{10}))(${COUNTRY_CODE})(\\d{7,12})$`);
const PHONE = /\b(phone|telephone|tel|mobile|msisdn|e164|sms|fax|whatsapp)/;

/** A number with its country code and without it. Another country's code before it makes it another number. */
function phoneSpellingsOf(id: string, { schema, name = '' }: Parameter): string[] {
  const number = id.replace(SEPARATORS, '');
  const isPhone = id.startsWith('+') || PHONE.test(wordsOfName(`${name} ${schema?.format ?? ''}`));
  if (!isPhone || !/^\+?\d{7,17}$/.test(number)) return [];
  const abroad = (code: string, national: string) => `(?:\\+|00)${GAP}(?:${code})${GAP}(?:0${GAP})?${spread(national)}`;
  const spellings = /^(\+|00)/.test(number) ? [] : [abroad(COUNTRY_CODE, number.replace(/^0|^8(?=\d{10}$)/, ''))];
  const [, code, national] = INTERNATIONAL.exec(number) ?? [];
  if (!code || !national) return spellings;
  const atHome = `(?<!(?:\\+|\\b00)[\\d ().-]{0,7})(?:${/^(7|37[05])$/.test(code) ? '[08]' : '0'}${GAP})?${spread(national)}`;
  return [...spellings, abroad(code, national), atHome];
}

/** What every value of a parameter begins with, by its pattern or else by its examples. */
function prefixOf(schema: Schema = {}): string {
  if (schema.pattern !== undefined) {
    const [, literal = ''] = /^\^((?:(?:[\w#:/-]|\\[^\w])(?![?*+{]))*)[^|]*$/.exec(schema.pattern) ?? [];
    return literal.replaceAll('\\', '');
  }
  const examples = examplesOf(schema).filter((example) => /^\S*\d\S*$/.test(example));
  const [prefix = '', other] = new Set(examples.map((example) => /^\D+(?=\d+$)|^\D*[_:/-]/.exec(example)?.[0] ?? ''));
  return other === undefined ? prefix : '';
}

/** The finder takes one of a text's `formsOf`. */
export function finderOf(value: string | number, parameter: Parameter = {}): (form: string) => boolean {
  const wanted = plain(String(value)).trim();
  if (wanted === '') return () => false;
  if (wanted.length > MAX_ID_CHARS) return (form) => form.toLowerCase().includes(wanted.toLowerCase());

  const id = wanted.replace(/^[#№+(] ?(?=[\p{L}\d])/u, '');
  const prefix = prefixOf(parameter.schema);
  const rest = prefix && wanted.startsWith(prefix) ? wanted.slice(prefix.length) : '';
  const spellings = [
    spellingOf(id),
    ...phoneSpellingsOf(wanted, parameter),
    ...(/\d/.test(rest) ? [spellingOf(rest)] : []),
  ];
  // A lookahead, since a whole match may overlap one that is part of a longer token.
  const pattern = new RegExp(`${/^[a-z\d]/i.test(id) ? '(?<![a-z\\d])' : ''}(?=(${spellings.join('|')}))`, 'giu');
  const tokenEdges = EMAIL.test(id) ? EMAIL_EDGES : id.length >= LONG_ID.chars ? LONG_ID.edges : TOKEN_EDGES;
  const mayBePart = /\d{4}/.test(id.replace(SEPARATORS, '')) && !isIban(id.replace(SEPARATORS, ''));

  return (form) => {
    for (const { index, 1: found = '' } of form.matchAll(pattern)) {
      const end = index + found.length;
      const isAmount = /^\d+\.\d+$/.test(found) && found !== id;
      const isPart = mayBePart && /\d\)? \(?\d/.test(found) && !fits(GROUP_EDGES, form, index, end);
      if (!isAmount && !isPart && fits(tokenEdges, form, index, end)) return true;
    }
    return false;
  };
}
