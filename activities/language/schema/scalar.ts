// Checks one value that is no object or array, making only the fixes that lose nothing.
import { isInteger, isNumber, isSafeNumber } from 'lossless-json';
import { DateTime } from 'luxon';
import type { Schema } from '../../../protocol/tool.js';
import { numberOrDigits } from '../../../support/json.js';
import { withinBounds } from './assertions.js';
import { typesOf } from './shape.js';

/** The value as the API wants it; `undefined` if it is invalid. */
export function checkScalar(schema: Schema, given: unknown, timeZone: string): unknown {
  // A file's bounds are about its content, not its name.
  if (schema.file && !schema.place) return typeof given === 'string' ? given : undefined;
  if (schema.enum) return memberOf(schema.enum, given, typesOf(schema));
  const types = typesOf(schema).filter((type) => type !== 'null');
  const candidates = types.length === 0 ? [{ type: typeof given, value: given }] : conversions(given, types);
  for (const { type, value } of candidates) {
    const fixed = type === 'string' ? inFormat(schema, String(value), timeZone) : value;
    const isDigits = type !== 'string' && typeof fixed === 'string';
    if (fixed === undefined || (isDigits && !fitsFormat(schema, fixed))) continue;
    if (fitsPlace(schema, fixed) && withinBounds(schema, isDigits ? Number(fixed) : fixed)) return fixed;
  }
  return undefined;
}

function memberOf(values: unknown[], given: unknown, types: string[]): unknown {
  const spelling = (value: unknown) =>
    (typeof value === 'object' ? JSON.stringify(value) : String(value)).toLowerCase();
  const alike = values.includes(given) ? [given] : values.filter((value) => spelling(value) === spelling(given).trim());
  if (alike.length !== 1) return undefined;
  // YAML reads the unquoted members of a string enum as numbers and booleans.
  return types.length === 1 && types[0] === 'string' ? String(alike[0]) : alike[0];
}

/** The value in each of the types that can hold it, its own first. */
function conversions(given: unknown, types: string[]) {
  return types
    .map((type) => ({ type, value: convert(given, type) }))
    .filter(({ value }) => value !== undefined)
    .sort((a, b) => Number(b.value === given) - Number(a.value === given));
}

function convert(given: unknown, type: string): unknown {
  if (typeof given === 'object') return undefined;
  // Such a double has already lost digits.
  if (typeof given === 'number' && type !== 'number' && Math.abs(given) > Number.MAX_SAFE_INTEGER) return undefined;
  const text = String(given).trim();
  switch (type) {
    case 'string':
      return String(given);
    case 'boolean':
      return /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined;
    case 'integer':
    case 'number': {
      if (!isNumber(text) || !(isInteger(text) || isSafeNumber(text))) return undefined;
      const value = typeof given === 'number' ? given : exactNumber(text);
      return type === 'number' || isInteger(text) || Number.isSafeInteger(value) ? value : undefined;
    }
    default:
      return undefined;
  }
}

/** Slack and others use a time with a fixed number of decimals as an id, and compare it as text. */
const TIMESTAMP_ENDING_IN_ZERO = /^\d{10,}\.\d{2,}0$/;

/** A number as arguments hold it: its digits, where a double would change what it means. */
export const exactNumber = (digits: string) =>
  TIMESTAMP_ENDING_IN_ZERO.test(digits) ? digits : numberOrDigits(digits);

const fitsFormat = ({ format }: Schema, digits: string) =>
  format !== 'int64' || !isInteger(digits) || BigInt.asIntN(64, BigInt(digits)) === BigInt(digits);

/** Whether the value can stay inside its part of a request. `place` is set by the HTTP sources. */
export function fitsPlace({ place }: Schema, value: unknown): boolean {
  if (place === 'path') return !/^\.{0,2}$/.test(String(value).trim());
  return place !== 'header' || !/[^\t\P{Cc}]/u.test(String(value));
}

const DATE_TIME = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?)?$/i;
const RFC_3339 = /T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** With `utc`, which endpoint files set, a time with no zone is in UTC, and every time is sent in UTC. */
function inFormat({ format, utc }: Schema, text: string, timeZone: string): string | undefined {
  if (format === 'time') return /^\d\d:\d\d$/.test(text) ? `${text}:00` : text;
  if (format !== 'date' && format !== 'date-time') return text;
  if (!DATE_TIME.test(text.trim())) return undefined;
  const iso = text.trim().toUpperCase().replace(' ', 'T');
  if (format === 'date') return /^.{10}(T[0:.]+(Z|[+-].*)?)?$/.test(iso) ? iso.slice(0, 10) : undefined;
  if (!utc && RFC_3339.test(iso)) return iso;
  const time = DateTime.fromISO(iso, { zone: utc ? 'UTC' : timeZone, setZone: !utc, locale: 'en' });
  return (utc ? time.startOf('second') : time).toISO({ suppressMilliseconds: true }) ?? undefined;
}
