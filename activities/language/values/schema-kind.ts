import type { Choice } from '../../../protocol/policy.js';
import type { Schema } from '../../../protocol/tool.js';
import { memoized } from '../../../support/lazy.js';
import { branchesOf, typesOf } from '../schema/shape.js';

const FORMATS = ['date', 'time', 'date-time', 'email', 'uuid', 'uri'] as const;

/** `text` is free text, and `other` a structure. Rules can read neither. */
export type Kind = (typeof FORMATS)[number] | 'choice' | 'boolean' | 'integer' | 'number' | 'code' | 'text' | 'other';

/**
 * Looks through the "this or null" with which generators write an optional value. Memoized, since each run of words in
 * a message is tried against a schema.
 */
export const withoutNull = memoized((schema: Schema): Schema => {
  const [only, another] = branchesOf(schema).filter(({ type }) => type !== 'null');
  const merged = another ? schema : { ...schema, ...only };
  const types = typesOf(merged).filter((type) => type !== 'null');
  return { ...merged, type: types.length === 1 ? types[0] : undefined };
});

export const choicesOf = (schema: Schema): Choice[] =>
  withoutNull(schema).enum?.filter((value): value is Choice => typeof value !== 'object' && value !== '') ?? [];

export function kindOf(schema: Schema): Kind {
  const { type, format, pattern } = withoutNull(schema);
  if (type === 'boolean') return type;
  if (choicesOf(schema).length > 0) return 'choice';
  if (type === 'integer' || type === 'number') return type;
  if (type && type !== 'string') return 'other';
  return FORMATS.find((known) => known === format) ?? (pattern ? (takesClock(pattern) ? 'time' : 'code') : 'text');
}

/** JSON Schema has no format for `HH:mm`, so APIs write a pattern. */
function takesClock(pattern: string): boolean {
  const whole = pattern.includes(':') ? wholeMatchOf(pattern) : undefined;
  return Boolean(whole?.test('14:30') && !whole.test('14') && !whole.test('140:30'));
}

export function wholeMatchOf(pattern: string): RegExp | undefined {
  try {
    return new RegExp(`^(?:${pattern})$`, pattern.includes('\\p{') ? 'u' : '');
  } catch {
    // API documents hold patterns in other languages' dialects.
    return undefined;
  }
}
