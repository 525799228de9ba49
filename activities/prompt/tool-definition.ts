// A tool as the model sees it: with nothing required, so that it has no reason to invent a value.

import type { ToolDefinition } from '../../protocol/checks.js';
import type { Schema, Tool } from '../../protocol/tool.js';
import { memoized } from '../../support/lazy.js';

const DEMANDS = new Set([
  'required',
  'dependentRequired',
  'dependencies',
  'minProperties',
  'if',
  'then',
  'else',
  'not',
]);
const HOLDS_SCHEMAS = new Set(['items', 'prefixItems', 'additionalProperties', 'contains', 'anyOf', 'oneOf', 'allOf']);
const NAMES_SCHEMAS = new Set(['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions']);

export const definitionOf = memoized((tool: Tool): ToolDefinition => {
  // OpenAI refuses alternatives at the top of a schema.
  const { anyOf, oneOf, allOf, ...schema } = relax(tool.parameters) as Schema;
  const parameters = { ...schema, type: 'object', properties: schema.properties ?? {} };
  return { name: tool.name, description: tool.description, parameters };
});

/** Follows keywords, since a property, a default or an example may be called `required` too. */
function relax(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(relax);
  if (!schema || typeof schema !== 'object') return schema;
  const relaxed: Schema = {};
  for (const [keyword, value] of Object.entries(schema)) {
    if (HOLDS_SCHEMAS.has(keyword)) relaxed[keyword] = relax(value);
    else if (NAMES_SCHEMAS.has(keyword)) {
      relaxed[keyword] = Object.fromEntries(Object.entries(value ?? {}).map(([name, inner]) => [name, relax(inner)]));
    } else if (!DEMANDS.has(keyword)) relaxed[keyword] = value;
  }
  // OpenAI refuses an array that does not say what it holds.
  if (relaxed.type?.includes('array')) relaxed.items ??= {};
  return relaxed;
}
