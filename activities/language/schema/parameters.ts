import type { Schema } from '../../../protocol/tool.js';
import type { JsonObject } from '../../../support/json.js';
import { resolverFor } from './resolve.js';
import { closed, objectSchemaOf } from './shape.js';

/** The parameters of a tool that describes them in one JSON Schema. */
export function parametersFrom(document: JsonObject): Schema {
  const object = objectSchemaOf(resolverFor(document).resolve(document)) ?? {};
  // Within a value, `properties: {}` is how generators write "anything". At the top it means "no parameters".
  const properties = object.properties ?? (document.properties ? {} : undefined);
  return { ...closed({ ...object, properties }), type: 'object', properties: properties ?? {} };
}
