// Checks a value part by part, so that one bad part does not cost the others.

import { marksOf } from '../../../protocol/private.js';
import type { Schema } from '../../../protocol/tool.js';
import { isObject, type JsonObject, parseExactJson } from '../../../support/json.js';
import { withinBounds } from './assertions.js';
import { checkScalar, fitsPlace } from './scalar.js';
import { branchesOf, objectSchemaOf, propertyOf, typesOf } from './shape.js';

/** `value` is what is valid, `undefined` if nothing is. `invalid` holds the paths of the parts left out of it. */
interface Checked<Value = unknown> {
  value?: Value;
  invalid: string[][];
}

const INVALID: Checked<never> = { invalid: [[]] };
const under = (key: string, { invalid }: Checked) => invalid.map((path) => [key, ...path]);

/** Keeps `null`, drops names that the object does not take, and does not mind what is absent. */
export function checkObject(object: Schema, given: JsonObject, timeZone: string): Checked<JsonObject> {
  const checked = Object.entries(given).flatMap(([name, value]) => {
    const property = propertyOf(object, name);
    if (!property || value === undefined) return [];
    return [[name, value === null ? { value, invalid: [] } : check(property, value, timeZone)] as const];
  });
  const valid = checked.filter(([, { value }]) => value !== undefined).map(([name, { value }]) => [name, value]);
  return { value: Object.fromEntries(valid), invalid: checked.flatMap(([name, each]) => under(name, each)) };
}

export function check(schema: Schema, given: unknown, timeZone: string): Checked {
  if (schema.marks && typeof given === 'string' && marksOf(schema.marks).test(given))
    return { value: given, invalid: [] };
  const object = isObject(given) && objectSchemaOf(schema);
  if (object) return checkObject(object, given, timeZone);
  if (schema.anyOf) return checkUnion(schema, given, timeZone);

  const types = typesOf(schema);
  if (Array.isArray(given) && (types.includes('array') || schema.items)) return checkArray(schema, given, timeZone);
  const scalar = checkScalar(schema, given, timeZone);
  if (scalar !== undefined) return { value: scalar, invalid: [] };

  // Models and users both write a nested value as JSON text, and a list of one as its item.
  const nested = typeof given === 'string' ? parseExactJson(given) : undefined;
  if (types.includes('object') && isObject(nested)) return checkObject(schema, nested, timeZone);
  if (!types.includes('array') || isObject(given)) return INVALID;
  if (Array.isArray(nested)) return checkArray(schema, nested, timeZone);
  const holdsLists = branchesOf(schema.items ?? {}).some((branch) => typesOf(branch).includes('array'));
  return holdsLists ? INVALID : checkArray(schema, [given], timeZone);
}

function checkUnion(schema: Schema, given: unknown, timeZone: string): Checked {
  const readings = branchesOf(schema)
    .map((branch) => check({ ...branch, place: schema.place }, given, timeZone))
    .filter(({ value }) => value !== undefined)
    .sort((a, b) => a.invalid.length - b.invalid.length);
  const unchanged = readings.find(({ value }) => JSON.stringify(value) === JSON.stringify(given));
  return unchanged ?? readings[0] ?? INVALID;
}

/** A list without one of its items would mean something else, so a bad item costs the list. A bad field of one does not. */
function checkArray(schema: Schema, given: unknown[], timeZone: string): Checked {
  const { items = {} } = schema;
  const checked = given.map((item) =>
    item === null && (items.nullable || !schema.items) ? { value: item, invalid: [] } : check(items, item, timeZone),
  );
  const value = checked.map((each) => each.value);
  if (value.includes(undefined) || !fitsPlace(schema, value) || !withinBounds(schema, value)) return INVALID;
  return { value, invalid: checked.flatMap((each, index) => under(String(index), each)) };
}
