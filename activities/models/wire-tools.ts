// Tools in the one form that every server takes. A single name or keyword that it dislikes fails the whole request.
import type { ToolDefinition } from '../../protocol/checks.js';
import { hashOf } from '../../support/hash.js';
import { isObject, type JsonObject, listOf, objectOf, parseJson, textOf, toJson } from '../../support/json.js';
import { withoutMarks } from './arrange.js';
import { JSON_STRING, objectIn } from './call-arguments.js';
import type { ModelRequest } from './exchange.js';

/** Gemini wants a letter or `_` first. */
const FIT_NAME = /^[A-Za-z_][\w-]{0,63}$/;
/** Anthropic's rule for the key of a property. */
const FIT_KEY = /^[\w.-]{1,64}$/;

const KEPT = new Set(['type', 'default', 'minimum', 'maximum', 'required', '$ref']);
const HOLDS_SCHEMAS = new Set(['items', 'prefixItems', 'additionalProperties', 'anyOf', 'allOf']);
const FORMATS = new Set<unknown>(['date', 'time', 'date-time']);
/**
 * Said in the description instead. A server that compiles schemas to a grammar refuses many patterns and any long
 * repetition, and Errand checks the values itself.
 */
const DESCRIBED = new Set([
  'pattern',
  'enum',
  'const',
  'format',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'uniqueItems',
  'multipleOf',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'patternProperties',
  'example',
  'examples',
  'deprecated',
]);

type Call = { name: string; arguments: string };
/** From the team's names to the wire's, or back. */
type Renaming = Map<string, string>;

interface WireTool extends Omit<ToolDefinition, 'name'> {
  /** The property keys that were changed, at any depth. */
  keys: Renaming;
}

const wireTools = new WeakMap<ToolDefinition, WireTool>();

/** The request as it is sent, and the way back for the calls that answer it. A name that was not mended passes as it is. */
export function onWire(request: ModelRequest) {
  const names = renamingOf(
    request.tools.map(({ name }) => name),
    FIT_NAME,
  );
  const tools = new Map(request.tools.map((tool) => [tool.name, wireToolOf(tool)]));
  const mend = <Made extends Call>(call: Made): Made => ({
    ...call,
    name: names.get(call.name) ?? fitted(call.name, FIT_NAME),
    arguments: withKeys(call.arguments, tools.get(call.name)?.keys),
  });
  return {
    request: {
      ...request,
      tools: [...tools].map(([name, { keys, ...tool }]) => ({ name: names.get(name) ?? name, ...tool })),
      entries: request.entries.map((entry) =>
        entry.role === 'assistant' && entry.calls ? { ...entry, calls: entry.calls.map(mend) } : entry,
      ),
    },
    restore<Made extends Call>(call: Made): Made {
      const name = reversed(names).get(call.name) ?? call.name;
      return { ...call, name, arguments: withKeys(objectIn(call.arguments), reversed(tools.get(name)?.keys)) };
    },
  };
}

const reversed = (renaming?: Renaming): Renaming => new Map([...(renaming ?? [])].map(([from, to]) => [to, from]));

function fitted(name: string, fit: RegExp): string {
  if (fit.test(name)) return name;
  const plain = name.replace(/[^\w-]+/g, '_').slice(0, 55);
  return fit.test(plain) ? plain : `_${plain}`;
}

/** Where mending would make two names one, as with `sent<` and `sent>`, a hash keeps them apart. */
function renamingOf(names: string[], fit: RegExp): Renaming {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(fitted(name, fit), (counts.get(fitted(name, fit)) ?? 0) + 1);
  const mended = (name: string) => {
    const plain = fitted(name, fit);
    return counts.get(plain) === 1 ? plain : `${plain}_${hashOf(name).slice(0, 6)}`;
  };
  return new Map(names.filter((name) => !fit.test(name)).map((name) => [name, mended(name)]));
}

function wireToolOf(tool: ToolDefinition): WireTool {
  const known = wireTools.get(tool);
  if (known) return known;
  const keys = renamingOf([...new Set(keysIn(tool.parameters))], FIT_KEY);
  const parameters = mendSchema({ ...tool.parameters, nullable: false }, keys);
  const made = {
    description: withoutMarks(tool.description),
    parameters: JSON.parse(withoutMarks(JSON.stringify(parameters))),
    keys,
  };
  wireTools.set(tool, made);
  return made;
}

function keysIn(schema: unknown): string[] {
  if (Array.isArray(schema)) return schema.flatMap(keysIn);
  if (!isObject(schema)) return [];
  return [...Object.keys(objectOf(schema.properties)), ...Object.values(schema).flatMap(keysIn)];
}

function mendSchema(schema: JsonObject, keys: Renaming, note?: string): JsonObject {
  const inner = (child: unknown): unknown => {
    if (Array.isArray(child)) return child.map(inner);
    return isObject(child) ? mendSchema(child, keys) : child;
  };
  const mended: JsonObject = {};
  const described: string[] = note ? [note] : [];
  for (const [keyword, value] of Object.entries(schema)) {
    if (isKept(keyword, value)) mended[keyword] = value;
    else if (HOLDS_SCHEMAS.has(keyword)) mended[keyword] = inner(value);
    else if (keyword === 'oneOf') mended.anyOf = [...listOf(inner(schema.anyOf)), ...listOf(inner(value))];
    else if (keyword === 'const' && typeof value === 'string') mended.enum = [value];
    else if (DESCRIBED.has(keyword)) described.push(`${keyword}: ${textOf(value) || toJson(value)}`);
    else if (keyword === 'properties' || keyword === '$defs') {
      const property = ([key, child]: [string, unknown]) => {
        const mendedKey = keyword === 'properties' ? keys.get(key) : undefined;
        return [mendedKey ?? key, mendSchema(objectOf(child), keys, mendedKey && `stands for ${key}`)];
      };
      mended[keyword] = Object.fromEntries(Object.entries(objectOf(value)).map(property));
    }
  }
  const words = [textOf(schema.description ?? schema.title), described.length > 0 && `(${described.join(', ')})`];
  const description = words.filter(Boolean).join(' ');
  // OpenAPI's `nullable` means nothing to a grammar, which would then never let the model write `null`.
  const whole = schema.nullable === true ? { anyOf: [mended, { type: 'null' }] } : mended;
  return description ? { ...whole, description } : whole;
}

function isKept(keyword: string, value: unknown): boolean {
  if (keyword === 'format') return FORMATS.has(value);
  // Gemini takes an enum of strings only.
  if (keyword === 'enum') return listOf(value).every((choice) => typeof choice === 'string');
  return KEPT.has(keyword);
}

/** Each string of a JSON text, and the colon that makes it a key. */
const STRING = new RegExp(String.raw`(${JSON_STRING})(\s*:)?`, 'g');

function withKeys(json: string, keys?: Renaming): string {
  if (!keys?.size || parseJson(json) === undefined) return json;
  return json.replace(STRING, (whole, quoted: string, colon?: string) => {
    const key = colon && keys.get(JSON.parse(quoted));
    return key === undefined ? whole : JSON.stringify(key) + colon;
  });
}
