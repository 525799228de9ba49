// Turns the schemas of Swagger 2, OpenAPI 3 and JSON Schema into one form: no `$ref`, `allOf`, `oneOf` or `const`,
// and no `readOnly` property. The result may be cyclic. Whatever cannot be understood is left out, never an error.
import { unescape as unescapeUrl } from 'node:querystring';
import { atPointer, isObject, type JsonObject, listOf, objectOf, own, textOf } from '../../../support/json.js';
import type { Schema } from '../tool.js';
import { choicesOf, keywordsOf } from './keywords.js';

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
  /** Children are filled in from a list, since schemas can refer on to each other further than the stack is deep. */
  const unfinished: (() => void)[] = [];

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
    const schema = begin(...nodes);
    while (unfinished.length > 0) unfinished.pop()?.();
    return schema;
  }

  /** The same parts give the same object, which is how a cycle closes. */
  function begin(...nodes: unknown[]): Schema {
    const parts = [...gather(nodes)].filter((part) => Object.keys(part).some((keyword) => keyword !== '$ref'));
    const key = parts.map((part) => ids.get(part) ?? ids.set(part, ids.size + 1).size).join();
    const known = resolved.get(key);
    if (known) return known;
    const schema = keywordsOf(parts);
    resolved.set(key, schema);
    unfinished.push(() => finish(schema, parts));
    return schema;
  }

  function finish(schema: Schema, parts: JsonObject[]): void {
    const unions = parts.filter((part) => choicesOf(part).length > 1);
    // A union is settled once one of its choices is among the parts, as when a subtype extends its own parent.
    const open = unions.filter((union) => !choicesOf(union).some((choice) => parts.includes(follow(choice))));
    const [union] = open;
    if (union && unions.length - open.length < MAX_UNIONS) {
      schema.anyOf = choicesOf(union).map((choice) => branchOf(parts, union, choice));
    } else addChildren(schema, parts);
  }

  function branchOf(parts: JsonObject[], union: JsonObject, choice: JsonObject): Schema {
    if (Object.keys(follow(choice)).length === 0) return {};
    const branch = begin(...parts, choice);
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
    if (items.length > 0) schema.items = begin(...items);

    const declared = parts.map((part) => objectOf(part.properties));
    const described = new Set(declared.flatMap(Object.keys));
    const required = new Set(parts.flatMap((part) => listOf(part.required)).map(String));
    const properties = [...new Set([...described, ...required])]
      .map((name) => [name, declared.map((each) => own(each, name))] as const)
      .filter(([, nodes]) => ![...gather(nodes)].some((part) => part.readOnly === true))
      .map(([name, nodes]) => [name, begin(...nodes)] as const);
    if (described.size + required.size > 0) {
      schema.properties = Object.fromEntries(properties);
      schema.required = properties.map(([name]) => name).filter((name) => required.has(name));
    }

    const others = parts.map((part) => part.additionalProperties).find((rule) => rule !== undefined);
    const open = parts.some((part) => part.patternProperties) || (described.size === 0 && required.size > 0);
    if (isObject(others)) schema.additionalProperties = begin(others);
    else if (open || typeof others === 'boolean') schema.additionalProperties = open || others;

    if (schema.properties || schema.additionalProperties) schema.type ??= 'object';
    else if (schema.items) schema.type ??= 'array';
  }

  return { follow, resolve };
}
