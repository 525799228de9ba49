// JSON that others wrote: any shape, any key (`__proto__` too), and numbers of any length.
import { isInteger, isSafeNumber, LosslessNumber, parse, stringify } from 'lossless-json';

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof LosslessNumber);

export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

export const own = <Value>(record: Record<string, Value> | undefined, key: string): Value | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

/** The child of an object or an array. */
export const childOf = (value: unknown, key: string): unknown =>
  typeof value === 'object' && value !== null ? own(value as JsonObject, key) : undefined;

/** Follows a JSON Pointer such as `/items/0`. */
export const atPointer = (root: unknown, pointer: string): unknown =>
  pointer
    .split('/')
    .slice(1)
    .reduce((value, key) => childOf(value, key.replaceAll('~1', '/').replaceAll('~0', '~')), root);

/** Where a value could stand, a number that is long, or has a fraction or an exponent. */
const DOUBTFUL_NUMBER = /(?:^|[:,[])\s*(-?(?:\d{16,}|\d+[.eE][\d.eE+-]+))(?=\s*(?:[,}\]]|$))/g;

function fitsDoubles(text: string): boolean {
  for (const [, digits = ''] of text.matchAll(DOUBTFUL_NUMBER)) {
    if (isInteger(digits) || String(Number(digits)) !== digits) return false;
  }
  return true;
}

/** `undefined` if it is not JSON. A number that a double would change keeps its text, unless `parseNumber` reads it. */
export function parseJson(text: string, parseNumber?: (digits: string) => unknown): unknown {
  try {
    // The built-in parser is several times faster, which tells on a result of many megabytes.
    if (fitsDoubles(text)) return JSON.parse(text);
    return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
  } catch {
    return undefined;
  }
}

/** Parsing, or walking, more than this at once would hold a worker for seconds. */
export const MAX_VALUES = 500_000;

/** Whether the JSON in a text has over `MAX_VALUES` items and fields, at any depth. Far quicker than parsing it. */
export function hasTooManyValues(text: string, limit = MAX_VALUES): boolean {
  if (text.length <= limit) return false;
  let [count, depth, isInString] = [0, 0, false];
  for (let at = 0; at < text.length && count <= limit; at++) {
    const character = text[at];
    if (isInString) {
      if (character === '\\') at++;
      else if (character === '"') isInString = false;
    } else if (character === '[' || character === '{') {
      depth++;
      count++;
    } else if (depth > 0) {
      if (character === '"') isInString = true;
      else if (character === ',') count++;
      else if (character === ']' || character === '}') depth--;
    }
  }
  return count > limit;
}

/** A number as `Args` hold it: a string of digits where a double would change an integer. */
export function numberOrDigits(digits: string): number | string {
  const fits = isInteger(digits) ? isSafeNumber(digits) : Number.isFinite(Number(digits));
  return fits ? Number(digits) : digits;
}

/** `undefined` if it is not JSON. An integer past 2^53 becomes a string of its digits instead of another number. */
export const parseExactJson = (text: string) => parseJson(text, numberOrDigits);

export const toJson = (value: unknown): string => stringify(value) ?? 'null';

/** A string as it is, and anything else as JSON. */
export const toText = (value: unknown): string => (typeof value === 'string' ? value : toJson(value));
