// Turns the schemas of Swagger 2, OpenAPI 3 and JSON Schema into one form: no `$ref`, `allOf`, `oneOf` or `const`,
// and no `readOnly` property. The result may be cyclic. Whatever cannot be understood is left out, never an error.
import { unescape as unescapeUrl } from 'node:querystring';
import { atPointer, isObject, type JsonObject, listOf, objectOf, own, textOf } from '../json.js';
import type { Schema } from '../tool.js';
import { ASSERTIONS } from './assertions.js';

/** Each union that is expanded multiplies the branches, so one value has no more than this many. */
const MAX_UNIONS = 4;

export interface Resolver {
  /** The object that a chain of `$ref`s ends at; an empty one if it dangles. */
  follow(node: unknown): JsonObject;
  /** The schema of a value that fits all of `nodes`. */
  resolve(...nodes: unknown[]): Schema;
}

export function resolverFor(document: unknown): Resolver {
  const ids = new Map<JsonObject, number>();
  const resolved = new Map<string, Schema>();

  const targetOf = ({ $ref }: JsonObject) =>
    typeof $ref === 'string' && $ref.startsWith('#') ? atPointer(document, unescapeUrl($ref.slice(1))) : undefined;

  function follow(node: unknown, seen = new Set<unknown>()): JsonObject {
    if (!isObject(node) || seen.has(node)) return {};
    return node.$ref === undefined ? node : follow(targetOf(node), seen.add(node));
  }

  function gather(nodes: unknown[], parts = new Set<JsonObject>()): Set<JsonObject> {
    for (const node of nodes) {
      if (!isObject(node) || parts.has(node)) continue;
      const choices = choicesOf(node);
      gather([targetOf(node), ...listOf(node.allOf), choices.length === 1 && choices[0]], parts.add(node));
    }
    return parts;
  }

  function resolve(...nodes: unknown[]): Schema {
    const gathered = gather(nodes);
    const parts = [...gathered];
    const key = parts.map((part) => ids.get(part) ?? ids.set(part, ids.size + 1).size).join();
    const known = resolved.get(key);
    if (known) return known;

    // Registered before its children are, so that a cycle finds it.
    const schema = keywordsOf(parts);
    resolved.set(key, schema);
    const unions = parts.filter((part) => choicesOf(part).length > 1);
    // A union is settled once one of its choices is among the parts, as when a subtype extends its own parent.
    const open = unions.filter((union) => !choicesOf(union).some((choice) => gathered.has(follow(choice))));
    const [union] = open;
    if (union && unions.length - open.length < MAX_UNIONS) {
      schema.anyOf = choicesOf(union).map((choice) => branchOf(parts, union, choice));
    } else addChildren(schema, parts);
    return schema;
  }

  function branchOf(parts: JsonObject[], union: JsonObject, choice: JsonObject): Schema {
    if (Object.keys(follow(choice)).length === 0) return {};
    const branch = resolve(...parts, choice);
    const { propertyName, mapping } = objectOf(union.discriminator);
    if (typeof propertyName === 'string') {
      const name = textOf(choice.$ref).split('/').at(-1);
      const mapped = Object.entries(objectOf(mapping)).filter(([, target]) => [choice.$ref, name].includes(target));
      branch.discriminator = { name: propertyName, values: [name, ...mapped.map(([value]) => value)] };
    }
    return branch;
  }

  function addChildren(schema: Schema, parts: JsonObject[]): void {
    const items = parts.map((part) => part.items).filter(isObject);
    if (items.length > 0) schema.items = resolve(...items);

    const declared = parts.map((part) => objectOf(part.properties));
    const described = new Set(declared.flatMap(Object.keys));
    const required = new Set(parts.flatMap((part) => listOf(part.required)).map(String));
    const properties = [...new Set([...described, ...required])]
      .map((name) => [name, declared.map((each) => own(each, name))] as const)
      .filter(([, nodes]) => ![...gather(nodes)].some((part) => part.readOnly === true))
      .map(([name, nodes]) => [name, resolve(...nodes)] as const);
    if (described.size + required.size > 0) {
      schema.properties = Object.fromEntries(properties);
      schema.required = properties.map(([name]) => name).filter((name) => required.has(name));
    }

    const others = parts.map((part) => part.additionalProperties).find((rule) => rule !== undefined);
    const open = parts.some((part) => part.patternProperties) || (described.size === 0 && required.size > 0);
    if (isObject(others)) schema.additionalProperties = resolve(others);
    else if (open || typeof others === 'boolean') schema.additionalProperties = open || others;

    if (schema.properties || schema.additionalProperties) schema.type ??= 'object';
    else if (schema.items) schema.type ??= 'array';
  }

  return { follow, resolve };
}

const alternativesOf = (part: JsonObject) => listOf(part.oneOf ?? part.anyOf).filter(isObject);
const isNull = (part: JsonObject) => part.type === 'null';
const choicesOf = (part: JsonObject) => alternativesOf(part).filter((choice) => !isNull(choice));

const TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array'];

/** The keywords that hold no schema. Where parts differ, the first has its way, except that enums intersect. */
function keywordsOf(parts: JsonObject[]): Schema {
  const schema: Schema = {};
  for (const part of parts) {
    for (const keyword of ['default', ...ASSERTIONS]) {
      if (part[keyword] !== undefined && part[keyword] !== null) schema[keyword] ??= part[keyword];
    }
    for (const keyword of ['title', 'description', 'format', 'pattern']) {
      if (typeof part[keyword] === 'string') schema[keyword] ??= part[keyword];
    }
    const named = [part.type].flat();
    const types = TYPES.filter((type) => named.includes(type));
    if (types.length > 0) schema.type ??= types.length === 1 ? types[0] : types;
    if (part.type === 'file') Object.assign(schema, { type: 'string', format: 'binary' });
    if (part.nullable === true || named.includes('null') || alternativesOf(part).some(isNull)) schema.nullable = true;

    const values: unknown[] = (part.const === undefined ? listOf(part.enum) : [part.const]).filter(
      (value) => value !== null,
    );
    const common = schema.enum?.filter((value) => values.includes(value)) ?? values;
    if (common.length > 0) schema.enum = common;
  }
  // Before JSON Schema 6, these were flags on `minimum` and `maximum`.
  for (const [exclusive, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (typeof schema[exclusive] === 'boolean') schema[exclusive] = schema[exclusive] ? schema[bound] : undefined;
  }
  return schema;
}
