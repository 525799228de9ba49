// The keywords of a schema that hold no other schema, gathered from all its parts.
import { isNumber } from 'lossless-json';
import type { Schema } from '../../../protocol/tool.js';
import { isObject, type JsonObject, listOf, objectOf } from '../../../support/json.js';
import { isBinaryType } from '../../../support/media-type.js';
import { ASSERTIONS } from './assertions.js';

const alternativesOf = (part: JsonObject) => listOf(part.oneOf ?? part.anyOf).filter(isObject);
const isNull = (part: JsonObject) => part.type === 'null';
/** The branches of a union, but for one that only allows `null`. */
export const choicesOf = (part: JsonObject) => alternativesOf(part).filter((choice) => !isNull(choice));

/** `x-nullable` is what Swagger's generators write. YAML reads an unquoted type `null` as the value. */
const namesNull = (part: JsonObject) =>
  part.nullable === true ||
  part['x-nullable'] === true ||
  [part.type].flat().includes('null') ||
  listOf(part.type).includes(null) ||
  listOf(part.enum).includes(null);

/** Swagger says `file`, OpenAPI 3.0 `binary`, and later versions give a media type with no encoding. */
const isBinary = ({ type, format, contentMediaType, contentEncoding }: JsonObject) =>
  type === 'file' ||
  format === 'binary' ||
  (typeof contentMediaType === 'string' && !contentEncoding && format !== 'byte' && isBinaryType(contentMediaType));

/** JSON Schema lists its examples, and an OpenAPI parameter names them. */
function exampleOf({ example, examples }: JsonObject): unknown {
  const named = objectOf(Object.values(objectOf(examples))[0]);
  return example ?? listOf(examples)[0] ?? named.dataValue ?? named.value;
}

const TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array'];

/** Where parts differ, the first has its way, except that enums intersect. */
export function keywordsOf(parts: JsonObject[]): Schema {
  const schema: Schema = {};
  for (const part of parts) {
    for (const keyword of ['default', ...ASSERTIONS]) {
      const rule = part[keyword];
      // A bound has to be a number, though it was quoted or, being long, read as its digits.
      const isDigits = keyword !== 'default' && typeof rule === 'string' && isNumber(rule);
      if (rule !== undefined && rule !== null) schema[keyword] ??= isDigits ? Number(rule) : rule;
    }
    for (const keyword of ['title', 'description', 'format', 'pattern']) {
      if (typeof part[keyword] === 'string') schema[keyword] ??= part[keyword];
    }
    schema.example ??= exampleOf(part);
    const named = [part.type].flat();
    const types = TYPES.filter((type) => named.includes(type));
    if (types.length > 0) schema.type ??= types.length === 1 ? types[0] : types;
    if (part.type === 'file') Object.assign(schema, { type: 'string', format: 'binary' });
    if (isBinary(part)) schema.file = true;
    if (namesNull(part) || alternativesOf(part).some(namesNull)) schema.nullable = true;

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
