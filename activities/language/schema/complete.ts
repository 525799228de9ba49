// What arguments still lack, and what they gain on their way out.
import { isNumber, LosslessNumber } from 'lossless-json';
import type { Schema } from '../../../protocol/tool.js';
import { isObject, own } from '../../../support/json.js';
import { check } from './check.js';
import { allowsNull, branchesOf, isObjectSchema, itemsOf, objectSchemaOf, requiredOf, typesOf } from './shape.js';
import { mapValues } from './walk.js';

/** How far an absent required object is opened up into its own required values. */
const MAX_ABSENT_DEPTH = 6;

interface Completed {
  value: unknown;
  missing: string[][];
}

/** Fills in the defaults of required values, and gives the paths of those that have none. */
export function complete(schema: Schema, given: unknown): Completed {
  const missing: string[][] = [];

  function present(schema: Schema, value: unknown, path: string[], opened: Schema[] = []): unknown {
    if (Array.isArray(value))
      return value.map((item, index) => present(itemsOf(schema) ?? {}, item, [...path, `${index}`]));
    const object = objectSchemaOf(schema);
    if (!object || !isObject(value)) return value;
    const required = requiredOf(object, value);
    const entries = [...new Set([...required, ...Object.keys(value)])].map((name) => {
      const property = own(object.properties, name);
      const child = own(value, name);
      if (!property) return [name, child];
      const isAbsent = required.includes(name) && (child === undefined || (child === null && !allowsNull(property)));
      return [name, isAbsent ? absent(property, [...path, name], opened) : present(property, child, [...path, name])];
    });
    return Object.fromEntries(entries.filter(([, child]) => child !== undefined));
  }

  function absent(schema: Schema, path: string[], opened: Schema[]): unknown {
    // Documents get their own defaults wrong too. One that is invalid is none.
    const usual = isPlaceholder(schema.default) || schema.file ? undefined : check(schema, schema.default, 'UTC').value;
    if (usual !== undefined) return usual;
    const object = branchesOf(schema).every(isObjectSchema) ? objectSchemaOf(schema) : undefined;
    const canOpen = !opened.includes(schema) && opened.length < MAX_ABSENT_DEPTH;
    if (object && canOpen && requiredOf(object, {}).length > 0) return present(schema, {}, path, [...opened, schema]);
    missing.push(path);
    return undefined;
  }

  return { value: present(schema, given, []), missing };
}

/** Generators write an empty default where there is none. */
const isPlaceholder = (value: unknown) => value === undefined || (!isObject(value) && String(value).trim() === '');

/** Marks the digit strings that stand for numbers, so that they are written without quotes. */
export const withExactNumbers = (root: Schema, args: unknown): unknown =>
  mapValues(root, args, (value, { schema = {} }) => {
    const types = branchesOf(schema).flatMap(typesOf);
    const isNumeric = !types.includes('string') && (types.includes('integer') || types.includes('number'));
    return isNumeric && typeof value === 'string' && isNumber(value) ? new LosslessNumber(value) : value;
  });
