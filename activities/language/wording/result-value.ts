import { isSafeNumber } from 'lossless-json';
import { parseJson } from '../../../support/json.js';

/** A result as data: its JSON, in which a number that a double would change stays digits, or else its text. */
export const resultValueOf = (body: string): unknown =>
  parseJson(body, (digits) => (isSafeNumber(digits) ? Number(digits) : digits)) ?? body;
