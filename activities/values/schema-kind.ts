import type { Schema } from '../tools/tool.js';

const FORMATS = ['date', 'time', 'date-time', 'email', 'uuid', 'uri'] as const;

/** `text` is free text, and `other` a structure. Rules can read neither. */
export type Kind = (typeof FORMATS)[number] | 'choice' | 'boolean' | 'integer' | 'number' | 'code' | 'text' | 'other';

export interface Choice {
  value: string | number | boolean;
  title: string;
}

const branchesOf = (schema: Schema) =>
  ((schema.oneOf ?? schema.anyOf ?? []) as Schema[]).filter(({ type }) => type !== 'null');

/** Looks through the "this or null" with which generators write an optional value. */
export function withoutNull(schema: Schema): Schema {
  const [only, ...others] = branchesOf(schema);
  const types = [schema.type ?? []].flat().filter((type) => type !== 'null');
  return { ...schema, type: types.length === 1 ? types[0] : undefined, ...(others.length === 0 ? only : {}) };
}

/** The values of an `enum`, or of `const` branches with their titles. Empty if any other value is allowed too. */
export function choicesOf(schema: Schema): Choice[] {
  const values = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  if (!values) {
    const branches = branchesOf(schema).map(choicesOf);
    return branches.every((choices) => choices.length > 0) ? branches.flat() : [];
  }
  return values
    .filter((value): value is Choice['value'] => typeof value !== 'object' && value !== '')
    .map((value) => ({ value, title: ('const' in schema && schema.title) || String(value) }));
}

export function kindOf(schema: Schema): Kind {
  const { type, format, pattern } = withoutNull(schema);
  if (type === 'boolean') return type;
  if (choicesOf(schema).length > 0) return 'choice';
  if (type === 'integer' || type === 'number') return type;
  if (type && type !== 'string') return 'other';
  return FORMATS.find((known) => known === format) ?? (pattern ? 'code' : 'text');
}
