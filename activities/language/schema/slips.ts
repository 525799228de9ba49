// Mends the slips of a model that can mean only one thing, so that nobody is asked about them.
import type { Args } from '../../../protocol/reply.js';
import type { Schema, Tool } from '../../../protocol/tool.js';
import { childOf, isObject, type JsonObject, objectOf, own } from '../../../support/json.js';
import { schemaOf } from './arguments.js';
import { check } from './check.js';
import { allowsNull, itemsOf, objectSchemaOf } from './shape.js';
import { mapValues } from './walk.js';

/** `earlier` holds the values collected before `given`. */
export function withoutSlips(tool: Tool, given: Args, earlier: Args): Args {
  const mended = mapValues(schemaOf(tool), given, (value, { keys, schema, required }) => {
    if (!schema) return value;
    if (isObject(value)) return isLoneItem(schema, value) ? [value] : value;
    const isBlank = typeof value === 'string' && value.trim() === '';
    if (!isBlank || required || check(schema, value, 'UTC').value !== undefined) return value;
    // Where there is something to remove, a blank may mean "remove it" as well as "not given", so it stays invalid.
    const mayRemove =
      keys.reduce<unknown>(childOf, earlier) !== undefined || (tool.effect === 'write' && allowsNull(schema));
    return mayRemove ? value : undefined;
  });
  return objectOf(mended);
}

/** Only an item's own names show that an object is an item, and not a wrapper or a list addressed by index. */
function isLoneItem(schema: Schema, value: JsonObject): boolean {
  const item = objectSchemaOf(schema) ? undefined : objectSchemaOf(itemsOf(schema) ?? {});
  const names = Object.keys(value);
  return names.length > 0 && names.every((name) => own(item?.properties, name));
}
