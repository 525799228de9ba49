// Turns the schemas of Swagger 2, OpenAPI 3 and JSON Schema into one form: no `$ref`, `allOf`, `oneOf` or `const`,
// and no `readOnly` property. The result may be cyclic. Whatever cannot be understood is left out, never an error.
import { unescape as unescapeUrl } from 'node:querystring';
import type { Schema } from '../../../protocol/tool.js';
import { atPointer, isObject, type JsonObject, listOf, objectOf, own, textOf } from '../../../support/json.js';
import { keywordsOf } from './keywords.js';
import { choicesWithSubtypes, discriminatorOf } from './subtypes.js';

/** Each union that is expanded multiplies the branches of a value. Past either limit, a further one goes unchecked. */
const MAX_UNIONS = 4;
const MAX_BRANCHES = 5000;

export interface Resolver {
  /** What a node's own `$ref` points to; `undefined` if it dangles. */
  targetOf(node: JsonObject): unknown;
  /** The object that a chain of `$ref`s ends at; an empty one if it dangles. */
  follow(node: unknown): JsonObject;
  /** The schema of a value that fits all of `nodes`. */
  resolve(...nodes: unknown[]): Schema;
}

/** `markup` says that the document's descriptions are Markdown or HTML. */
export function resolverFor(document: unknown, { markup = false } = {}): Resolver {
  const ids = new Map<JsonObject, number>();
  const resolved = new Map<string, Schema>();
  /** Children are filled in from a list, since schemas can refer on to each other further than the stack is deep. */
  const unfinished: (() => void)[] = [];
  const choicesOf = choicesWithSubtypes(follow);

  const targetOf = ({ $ref }: JsonObject) =>
    typeof $ref === 'string' && $ref.startsWith('#') ? atPointer(document, unescapeUrl($ref.slice(1))) : undefined;

  function follow(node: unknown): JsonObject {
    for (const seen = new Set(); isObject(node) && !seen.has(node); node = targetOf(node)) {
      if (node.$ref === undefined) return node;
      seen.add(node);
    }
    return {};
  }

  function gather(nodes: unknown[]): Set<JsonObject> {
    const parts = new Set<JsonObject>();
    for (let stack = nodes.toReversed(); stack.length > 0; ) {
      const node = stack.pop();
      if (!isObject(node) || parts.has(node)) continue;
      parts.add(node);
      const choices = choicesOf(node);
      stack.push(choices.length === 1 && choices[0], ...listOf(node.allOf).toReversed(), targetOf(node));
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
    if (markup) schema.markup = true;
    resolved.set(key, schema);
    unfinished.push(() => finish(schema, parts));
    return schema;
  }

  function finish(schema: Schema, parts: JsonObject[]): void {
    const unions = parts.filter((part) => choicesOf(part).length > 1);
    // A union is settled once one of its choices is among the parts, as when a subtype extends its own parent.
    const open = unions.filter((union) => !choicesOf(union).some((choice) => parts.includes(follow(choice))));
    const [union] = open;
    const expanded = unions.filter((each) => each === union || !open.includes(each));
    const branches = expanded.reduce((product, each) => product * choicesOf(each).length, 1);
    if (union && expanded.length <= MAX_UNIONS && branches <= MAX_BRANCHES) {
      schema.anyOf = choicesOf(union).map((choice) => branchOf(parts, union, choice));
    } else addChildren(schema, parts);
  }

  function branchOf(parts: JsonObject[], union: JsonObject, choice: JsonObject): Schema {
    if (Object.keys(follow(choice)).length === 0) return {};
    const branch = begin(...parts, choice);
    const propertyName = discriminatorOf(union);
    if (propertyName) {
      const { mapping } = objectOf(union.discriminator);
      const name = textOf(choice.$ref).split('/').at(-1);
      const mapped = Object.entries(objectOf(mapping)).filter(([, target]) => [choice.$ref, name].includes(target));
      branch.discriminator = { name: propertyName, values: [name, ...mapped.map(([value]) => value)] };
    }
    return branch;
  }

  function addChildren(schema: Schema, parts: JsonObject[]): void {
    // Beside `prefixItems`, `items` is only for the rest of a tuple.
    const items = parts.map((part) => !part.prefixItems && part.items).filter(isObject);
    if (items.length > 0) schema.items = begin(...items);

    const declared = parts.map((part) => objectOf(part.properties));
    const described = new Set(declared.flatMap(Object.keys));
    const required = new Set(parts.flatMap((part) => listOf(part.required)).map(String));
    const names = [...new Set([...described, ...required])];
    const nodesOf = (name: string) => declared.map((each) => own(each, name));
    const withheld = names.filter((name) => [...gather(nodesOf(name))].some((part) => part.readOnly === true));
    const properties = names
      .filter((name) => !withheld.includes(name))
      .map((name) => [name, begin(...nodesOf(name))] as const);
    if (withheld.length > 0) schema.withheld = withheld;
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

  return { targetOf, follow, resolve };
}
