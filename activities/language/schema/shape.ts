// Reads a schema as an object or as an array. A union of objects is one object, with the properties of them all.

import type { Schema } from '../../../protocol/tool.js';
import { isObject, type JsonObject, own } from '../../../support/json.js';

export interface ObjectSchema extends Schema {
  /** The branches of a union. */
  variants?: Variant[];
}

interface Variant extends Schema {
  discriminator?: { name: string; values: unknown[] };
  /** It has no place for a value that is bound, and so will be sent. */
  lacksBound?: boolean;
}

export const typesOf = (schema: Schema): string[] => [schema.type ?? []].flat();
export const branchesOf = (schema: Schema): Schema[] => schema.anyOf?.flatMap(branchesOf) ?? [schema];
export const isObjectSchema = (schema: Schema): boolean =>
  typesOf(schema).includes('object') || schema.properties !== undefined;

/** As in JSON Schema, a value of which nothing is said may be `null`. */
export const allowsNull = (schema: Schema): boolean =>
  schema.nullable ?? schema.anyOf?.some(allowsNull) ?? !(schema.type || schema.enum || schema.properties);

const united = new WeakMap<Schema, ObjectSchema>();

/** `undefined` if the schema describes no object. */
export function objectSchemaOf(schema: Schema): ObjectSchema | undefined {
  if (!schema.anyOf) return isObjectSchema(schema) ? schema : undefined;
  const variants = branchesOf(schema).filter(isObjectSchema);
  if (variants.length === 0) return undefined;
  const union = united.get(schema) ?? { description: schema.description, markup: schema.markup, ...unite(variants) };
  united.set(schema, union);
  return union;
}

function unite(variants: Schema[]): ObjectSchema {
  const names = [...new Set(variants.flatMap(({ properties = {} }) => Object.keys(properties)))];
  const properties = names.map((name) => [
    name,
    anyOf(variants.flatMap<Schema>((each) => own(each.properties, name) ?? [])),
  ]);
  const isClosed = variants.every(({ additionalProperties }) => additionalProperties === false);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: names.filter((name) => variants.every(({ required }) => required?.includes(name))),
    additionalProperties: variants.some((variant) => otherPropertiesOf(variant)) || (isClosed ? false : undefined),
    withheld: variants.flatMap(({ withheld = [] }) => withheld),
    variants,
  };
}

function anyOf(schemas: Schema[]): Schema {
  const [first = {}, ...others] = new Set(schemas);
  return others.length === 0
    ? first
    : { description: first.description, markup: first.markup, anyOf: [first, ...others] };
}

/** The schema of names that an object does not list; `undefined` unless it is free-form. */
export function otherPropertiesOf({ properties, additionalProperties = !properties }: Schema): Schema | undefined {
  if (isObject(additionalProperties)) return additionalProperties;
  return additionalProperties ? {} : undefined;
}

/** For an object whose keys become parameters: it takes unlisted ones only if it is free-form. */
export const closed = (object: Schema): Schema => ({
  ...object,
  additionalProperties: otherPropertiesOf(object) ?? false,
});

/** Many servers take `customer_id` or `CustomerID` for `customerId`. */
const spellingOf = (name: string) => name.toUpperCase().replace(/[\s_-]/g, '');

/** `undefined` if the object does not take the name. As in JSON Schema, it takes any unless it says otherwise. */
export function propertyOf(object: Schema, name: string): Schema | undefined {
  const listed = own(object.properties, name);
  if (listed || object.additionalProperties === false) return listed;
  const isWithheld = object.withheld?.some((other) => spellingOf(other) === spellingOf(name));
  return isWithheld ? undefined : (otherPropertiesOf(object) ?? {});
}

export const itemsOf = (schema: Schema): Schema | undefined => branchesOf(schema).find(({ items }) => items)?.items;

/** In a union, what is required by the branch that `value` contradicts least and is nearest to completing. */
export function requiredOf(object: ObjectSchema, value: JsonObject): string[] {
  const lacking = ({ required = [] }: Schema) => required.filter((name) => own(value, name) === undefined).length;
  const [chosen = object] = (object.variants ?? []).toSorted(
    (a, b) => misfit(a, value) - misfit(b, value) || lacking(a) - lacking(b),
  );
  return chosen.required ?? [];
}

/** A value that names another branch says more than any number of names that this one lacks. */
const CONTRADICTION = 1000;

function misfit({ properties, discriminator, lacksBound }: Variant, value: JsonObject): number {
  let total = lacksBound ? 1 : 0;
  for (const [name, given] of Object.entries(value)) {
    const property = own(properties, name);
    if (!property) total += 1;
    if (property?.enum?.includes(given) === false) total += CONTRADICTION;
    if (discriminator?.name === name && !discriminator.values.includes(given)) total += CONTRADICTION;
  }
  return total;
}
