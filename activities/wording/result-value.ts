import { isSafeNumber, parse } from 'lossless-json';

/** A result as data: its JSON, in which a number that a double would change stays digits, or else its text. */
export function resultValueOf(body: string): unknown {
  try {
    return parse(body, null, (digits) => (isSafeNumber(digits) ? Number(digits) : digits));
  } catch {
    return body;
  }
}
