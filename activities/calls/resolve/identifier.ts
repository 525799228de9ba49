// Which values are identifiers, and whether a text holds one.

import type { Schema } from '../../../protocol/tool.js';
import { escapeRegExp } from '../../../support/text.js';
import { wordsOfName } from '../../language/schema/names.js';

const NAMED =
  /(^| )((id|uuid|guid|sid|identifier|e ?mail|mail|phone|telephone|tel|mobile|msisdn|account|iban|isikukood|user ?name)s?|e ?mail address(es)?|(id|personal) code|(order|user|customer|client|account|product|item|booking|ticket|invoice)id|(phone|account|order)number)$/;
const NUMBERED = /\b(?!(page|line|row|version|step|week|day|month|max|min|total|the) )\w+ (number|no|nr|num)s?$/;
const NUMBERED_CHOICE = /(?<![\w.-])\d{1,2}(?='? ?(?:[=:]|- |(?:for|means|represents|is) ) ?'?[a-z])/gi;
const FORMATS = /^(uuid|guid|(idn-)?email|phone(-number)?|tel|e164|iban)$/;
const EMAIL = /^[^\s@]+@[^\s@]+\.\p{L}{2,}$/u;
const CODE = /^(?=.*\d)(?=.*\p{L})[\p{L}\d_-]+$/u;
/** People group the digits of a long number as they like, and an API wants them its own way. */
const GROUPED = /^\+?[a-z]{0,2}[\d\s().-]{7,}$/i;

/** `name` is the parameter's own, without the path to it. */
export function isIdentifier(name: string, schema: Schema | undefined, value: string | number): boolean {
  const given = schema?.enum ?? [schema?.default, schema?.const];
  if (value === '' || given.includes(value) || choicesIn(schema?.description).includes(String(value))) return false;
  const words = wordsOfName(name).replace(/ (query|path|header|cookie|body|\d+)$/, '');
  if (NAMED.test(words) || NUMBERED.test(words) || FORMATS.test(schema?.format ?? '')) return true;
  return typeof value === 'string' && (EMAIL.test(value) || (schema?.pattern !== undefined && CODE.test(value)));
}

/** "1 for cleaning, 2 for ironing" lists choices, whose numbers no user would know. An example is no such list. */
function choicesIn(description = ''): string[] {
  const numbers = description.match(NUMBERED_CHOICE) ?? [];
  return numbers.length > 1 ? numbers : [];
}

/** A letter or digit, unless of a script that puts no space before a code. */
const WORD = String.raw`[[\p{L}\p{N}]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]]`;

// These classes take a millisecond to compile, so they are kept out of the pattern that each value gets.
const edges = (before: string, after: string) => ({
  start: new RegExp(`(?<!${before})`, 'vy'),
  end: new RegExp(`(?!${after})`, 'vy'),
});
/** 12 is not in "3.12", nor 3. */
const TOKEN_EDGES = edges(String.raw`${WORD}|\d[.,](?=\d{1,2}\b)`, String.raw`${WORD}|(?<=\d)\.\d`);
/** "ann@x.co" is not in "jo.ann@x.co", nor in "ann@x.co.uk". */
const EMAIL_EDGES = edges(String.raw`${WORD}[._%+\-]?`, String.raw`[.\-]?${WORD}`);

function holdsAt(edge: RegExp, text: string, index: number): boolean {
  edge.lastIndex = index;
  return edge.test(text);
}

const unescaped = (json: string) =>
  json.replace(/\\(u[\da-fA-F]{4}|["\\/bfnrt])/g, (sequence) => JSON.parse(`"${sequence}"`));

/** Finds the value as whole tokens, in any case, in plain or JSON text. */
export function finderOf(value: string | number): (text: string) => boolean {
  const wanted = String(value).trim();
  if (wanted === '') return () => false;
  const digits = wanted.replace(/[\s().+-]/g, '');
  const body = GROUPED.test(wanted) && digits.length >= 7 ? [...digits].join('[\\s().-]{0,2}') : escapeRegExp(wanted);
  // A lookahead, since a whole match may overlap one that is part of a longer token.
  const pattern = new RegExp(`(?=(${body}))`, 'giu');
  const { start, end } = EMAIL.test(wanted) ? EMAIL_EDGES : TOKEN_EDGES;

  function isIn(text: string): boolean {
    for (const { index, 1: found = '' } of text.matchAll(pattern)) {
      if (holdsAt(start, text, index) && holdsAt(end, text, index + found.length)) return true;
    }
    return false;
  }
  return (text) => isIn(text) || (text.includes('\\') && isIn(unescaped(text)));
}
