// A tool's arguments: read, checked and addressed. A path is dotted, as in `address.city` or `items.0.quantity`.
import { LosslessNumber } from 'lossless-json';
import { nestsBeyond } from '../../../protocol/canonical.js';
import type { Args } from '../../../protocol/reply.js';
import type { Schema, Tool } from '../../../protocol/tool.js';
import { childOf, isObject, objectOf, own, parseJson } from '../../../support/json.js';
import { abridge } from './abridge.js';
import { check, checkObject } from './check.js';
import { complete } from './complete.js';
import { exactNumber } from './scalar.js';
import { allowsNull, closed, itemsOf, objectSchemaOf, otherPropertiesOf } from './shape.js';
import { mapValues } from './walk.js';

/** Deeper arguments are a model's runaway, and would overflow the stack of whatever walks them. */
const MAX_DEPTH = 64;

export const schemaOf = (tool: Tool) => tool.wholeParameters ?? tool.parameters;
const dotted = (paths: string[][]) => paths.map((path) => path.join('.'));

/** `undefined` unless the text is empty or a JSON object. A number where `tool` takes only text stays as it was written. */
export function parseArguments(text: string, tool?: Tool): Args | undefined {
  const args = text.trim() === '' ? {} : parseJson(text);
  if (!isObject(args) || nestsBeyond(MAX_DEPTH, args)) return undefined;
  const read = mapValues(tool ? schemaOf(tool) : {}, args, (value, { schema }) => {
    if (!(value instanceof LosslessNumber)) return value;
    return schema?.type === 'string' ? value.value : exactNumber(value.value);
  });
  return objectOf(read);
}

/**
 * Checks each given value on its own. `null` is kept. Parameters that the tool does not have, bound values, and keys that
 * an object rules out are dropped. A date-time with no zone is read in `timeZone`.
 */
export function acceptArguments(tool: Tool, args: Args, timeZone = 'UTC'): { valid: Args; invalid: string[] } {
  const unbound = Object.entries(args).filter(([name]) => !Object.hasOwn(tool.settings.bind, name));
  const { value = {}, invalid } = checkObject(closed(schemaOf(tool)), Object.fromEntries(unbound), timeZone);
  return { valid: value, invalid: dotted(invalid) };
}

/** The same, but for a person's edit, in which a key that no schema describes is more likely a slip than a value. */
export function checkArguments(tool: Tool, args: Args): { valid: Args; invalid: string[] } {
  const { valid, invalid } = acceptArguments(tool, args);
  return { valid: objectOf(describedPart(schemaOf(tool), valid)), invalid };
}

function describedPart(schema: Schema, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => describedPart(itemsOf(schema) ?? {}, item));
  const object = objectSchemaOf(schema);
  if (!object || !isObject(value)) return value;
  const entries = Object.entries(value).flatMap(([name, child]) => {
    const property = own(object.properties, name) ?? otherPropertiesOf(object);
    return property ? [[name, describedPart(property, child)]] : [];
  });
  return Object.fromEntries(entries);
}

/** Keeps each `null` that will be sent: one that its schema allows, in a request body or in a tool that has no HTTP. */
export function withoutClearedValues(tool: Tool, args: Args): Args {
  const kept = mapValues(schemaOf(tool), args, (value, { schema, outsideBody }) => {
    const isSent = tool.kind !== 'builtin' && !outsideBody && schema && allowsNull(schema);
    return value === null && !isSent ? undefined : value;
  });
  return objectOf(kept);
}

/** The required values that are absent and have no default. */
export const missingArguments = (tool: Tool, args: Args): string[] => dotted(complete(schemaOf(tool), args).missing);

/** The arguments as they will be sent, with the defaults of required values: what a confirmation should show. */
export const withDefaults = (tool: Tool, args: Args): Args => objectOf(complete(schemaOf(tool), args).value);

/** With an `example`, if the schema has a valid one. That is for users alone: a model would copy it. */
export function schemaAt(tool: Tool, path: string): Schema | undefined {
  const found = locate(schemaOf(tool), path);
  if (!found) return undefined;
  const { schema } = found;
  const example = typeof schema.example === 'string' ? check(schema, schema.example, 'UTC').value : undefined;
  return example === undefined ? abridge(schema) : { ...abridge(schema), example };
}

export const valueAt = (tool: Tool, args: Args, path: string): unknown => keysOf(tool, path).reduce(childOf, args);

/** A copy of `args` with the value set, or removed if it is `undefined`. For a path into a list, `args` holds the list. */
export const withValueAt = (tool: Tool, args: Args, path: string, value: unknown): Args =>
  objectOf(withChild(args, keysOf(tool, path), value));

export function withChild(parent: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  if (value === undefined && childOf(parent, key) === undefined) return parent;
  const child = withChild(childOf(parent, key), rest, value);
  if (Array.isArray(parent)) return parent.toSpliced(Number(key), 1, ...(child === undefined ? [] : [child]));
  return Object.fromEntries(Object.entries({ ...objectOf(parent), [key]: child }).filter(([, v]) => v !== undefined));
}

export const keysOf = (tool: Tool, path: string) => locate(schemaOf(tool), path)?.keys ?? [path];

/** A name may hold dots, so only the schema can tell where a path divides. The longest name is tried first. */
export function locate(schema: Schema, path: string): { keys: string[]; schema: Schema } | undefined {
  const object = objectSchemaOf(schema);
  const words = path.split('.');
  for (let count = words.length; count > 0; count--) {
    const key = words.slice(0, count).join('.');
    const listed = own(object?.properties, key) ?? (/^\d+$/.test(key) ? itemsOf(schema) : undefined);
    const child = listed ?? (count === 1 && object ? otherPropertiesOf(object) : undefined);
    const below =
      child && (count === words.length ? { keys: [], schema: child } : locate(child, path.slice(key.length + 1)));
    if (below) return { keys: [key, ...below.keys], schema: below.schema };
  }
  const other = object && otherPropertiesOf(object);
  return other && { keys: [path], schema: other };
}
