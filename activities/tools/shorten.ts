// Shortens a JSON value by its structure. What comes out is JSON, with a mark wherever something is left out.
import { isObject, type JsonObject, toJson } from '../../support/json.js';
import { head } from '../../support/text.js';

/** Room for one mark, such as `"… 1234567 more characters"`, with its punctuation. */
const MARK = 40;
/** Less than this shows nothing useful of a value. */
const LEAST_SHARE = 2 * MARK;
const MAX_DEPTH = 32;

/** At most `room` characters, provided that a mark fits in those. */
export function shorten(value: unknown, room: number, depth = 0): string {
  if (sizeOf(value, room) <= room) return toJson(value);
  if (depth === MAX_DEPTH) return '"… nested deeper"';
  if (Array.isArray(value)) return shortenArray(value, room - MARK, depth + 1);
  if (isObject(value)) return shortenObject(value, room - MARK, depth + 1);
  return shortenText(String(value), room - MARK);
}

function shortenText(text: string, room: number): string {
  let start = head(text, room);
  // Escapes take room too.
  while (start && toJson(start).length > room) start = head(start, start.length * 0.8);
  return toJson(`${start}… ${text.length - start.length} more characters`);
}

/** The first items, whole where they are small enough: a few complete records say more than many stubs. */
function shortenArray(items: unknown[], room: number, depth: number): string {
  const share = Math.max(Math.floor(room / Math.min(items.length, 3)) - 1, LEAST_SHARE);
  const shown: string[] = [];
  for (const item of items) {
    const text = room < MARK ? undefined : shorten(item, share, depth);
    if (text === undefined || text.length >= room) break;
    shown.push(text);
    room -= text.length + 1;
  }
  if (shown.length < items.length) shown.push(`"… ${items.length - shown.length} more items"`);
  return `[${shown.join()}]`;
}

/** Small fields stay whole, so that a total or a cursor survives beside a long list. The large ones share the rest. */
function shortenObject(object: JsonObject, room: number, depth: number): string {
  const keys = Object.keys(object);
  const limit = room;
  const fields: { label: string; value: unknown; size: number; text?: string }[] = [];
  for (const key of keys) {
    const field = { label: `${toJson(key)}:`, value: object[key], size: sizeOf(object[key], limit) };
    const least = field.label.length + 1 + Math.min(field.size, LEAST_SHARE);
    if (least > room) break;
    fields.push(field);
    room -= least;
  }
  for (const [rank, field] of fields.toSorted((a, b) => a.size - b.size).entries()) {
    const reserved = Math.min(field.size, LEAST_SHARE);
    field.text = shorten(field.value, reserved + Math.floor(room / (fields.length - rank)), depth);
    room -= field.text.length - reserved;
  }
  const shown = fields.map(({ label, text }) => label + text);
  if (shown.length < keys.length) shown.push(`"…":"${keys.length - shown.length} more keys"`);
  return `{${shown.join()}}`;
}

/** The length of the value as JSON, counted only until it is past `limit`. */
function sizeOf(value: unknown, limit: number, depth = 0): number {
  if (typeof value === 'string' && value.length > limit) return value.length;
  if (!Array.isArray(value) && !isObject(value)) return toJson(value).length;
  if (depth === MAX_DEPTH) return limit + 1;
  let size = 1;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    if (typeof key === 'string') size += toJson(key).length + 1;
    if (size > limit) return size + 1;
    size += sizeOf(Reflect.get(value, key), limit - size, depth + 1) + 1;
  }
  return Math.max(size, 2);
}
