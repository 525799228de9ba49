// Which values are identifiers.

import type { Schema } from '../../../protocol/tool.js';
import { wordsOfName } from '../../language/schema/names.js';

const NAMED =
  /(^| )((id|uuid|guid|sid|identifier|e ?mail|mail|phone|telephone|tel|mobile|msisdn|account|iban|isikukood|user ?name)s?|e ?mail address(es)?|(id|personal) code|(order|user|customer|client|account|product|item|booking|ticket|invoice)id|(phone|account|order)number)$/;
const NUMBERED = /\b(?!(page|line|row|version|step|week|day|month|max|min|total|the) )\w+ (number|no|nr|num)s?$/;
const NUMBERED_CHOICE = /(?<![\w.-])\d{1,2}(?='? ?(?:[=:]|- |(?:for|means|represents|is) ) ?'?[a-z])/gi;
const FORMATS = /^(uuid|guid|(idn-)?email|phone(-number)?|tel|e164|iban)$/;
export const EMAIL = /^[^\s@]+@[^\s@]+\.\p{L}{2,}$/u;
const CODE = /^(?=.*\d)(?=.*\p{L})[\p{L}\d_-]+$/u;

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
