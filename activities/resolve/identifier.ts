// Which values are identifiers, and whether a text holds one.
import { escapeRegExp } from '../../support/text.js';
import type { Schema } from '../tools/tool.js';
import { wordsOfName } from '../wording/labels.js';

const NAMED =
  /(^| )((id|uuid|guid|sid|identifier|e ?mail|mail|phone|telephone|mobile|msisdn|account|iban|isikukood|user ?name)s?|e ?mail address(es)?|(order|user|customer|client|account)id|(phone|account)number)$/;
const NUMBERED = /\b(?!page|line|row|version|step|week|day|month|max|min|total|the)\w+ (number|no|nr|num)s?$/;
const FORMATS = /^(uuid|guid|(idn-)?email|phone(-number)?|tel|e164|iban)$/;
const EMAIL = /^[^\s@]+@[^\s@]+\.\p{L}{2,}$/u;
const CODE = /^(?=.*\d)(?=.*\p{L})[\p{L}\d_-]+$/u;
/** People group the digits of a long number as they like, and an API wants them its own way. */
const GROUPED = /^\+?[a-z]{0,2}[\d\s().-]{7,}$/i;
const WORD = '\\p{L}\\p{N}';

/** `name` is the parameter's own, without the path to it. */
export function isIdentifier(name: string, schema: Schema | undefined, value: string | number): boolean {
  const given = schema?.enum ?? [schema?.default, schema?.const];
  if (value === '' || given.includes(value)) return false;
  const words = wordsOfName(name).replace(/ (query|path|header|cookie|body|\d+)$/, '');
  if (NAMED.test(words) || NUMBERED.test(words) || FORMATS.test(schema?.format ?? '')) return true;
  return typeof value === 'string' && (EMAIL.test(value) || (schema?.pattern !== undefined && CODE.test(value)));
}

/** Finds the value as whole tokens, in any case. */
export function finderOf(value: string | number): (text: string) => boolean {
  const wanted = String(value).trim();
  const digits = wanted.replace(/[\s().+-]/g, '');
  const body = GROUPED.test(wanted) && digits.length >= 7 ? [...digits].join('[\\s().-]{0,2}') : escapeRegExp(wanted);
  // "ann@x.com" is not in "jo.ann@x.com", nor 12 in "3.12".
  const [before, after] = EMAIL.test(wanted)
    ? [`[${WORD}][._%+-]?`, `[.-]?[${WORD}]`]
    : [`[${WORD}]|\\d[.,](?=\\d{1,2}\\b)`, `[${WORD}]|\\.\\d`];
  // In JSON text, a letter before the value may be an escape such as \n.
  const pattern = new RegExp(`(?:(?<!${before})|(?<=\\\\[nrt]))${body}(?!${after})`, 'iu');
  const quoted = JSON.stringify(wanted).slice(1, -1);
  return (text) => pattern.test(text) || (quoted !== wanted && text.includes(quoted));
}
