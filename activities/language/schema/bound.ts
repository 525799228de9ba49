// A bound value is taken out of the schema that a model or a user fills, at whatever depth it lies.

import type { Schema } from '../../../protocol/tool.js';
import { own } from '../../../support/json.js';
import { type ObjectSchema, objectSchemaOf, otherPropertiesOf, requiredOf } from './shape.js';

/**
 * Where `keys` cannot be bound, the names that could stand in place of the first wrong one. A name that is not listed
 * will do only in an object that lists none: elsewhere it may be a slip, which would leave the true one to the model.
 */
export function namesInsteadOf(schema: Schema, [key, ...rest]: string[]): string[] | undefined {
  if (key === undefined) return undefined;
  const object = objectSchemaOf(schema);
  if (!object) return schema.type || schema.anyOf ? [] : undefined;
  const property = object.properties ? own(object.properties, key) : otherPropertiesOf(object);
  if (!property) return Object.keys(object.properties ?? {});
  return namesInsteadOf(property, rest)?.map((name) => `${key}.${name}`);
}

/** Copies only what lies along `keys`, since the same schema may also stand where nothing is bound. */
export function withoutBound(schema: Schema, keys: string[]): ObjectSchema {
  const [key = '', ...rest] = keys;
  const object = objectSchemaOf(schema) ?? { type: 'object' };
  const left = rest.length > 0 ? withoutBound(own(object.properties, key) ?? {}, rest) : undefined;
  const isOffered = left && (Object.keys(left.properties ?? {}).length > 0 || otherPropertiesOf(left));
  // The object around a bound value is always sent, so it is required just if something else in it is.
  const needed = left && requiredOf(left, {}).length > 0 ? [key] : [];
  const requiredIn = ({ required = [] }: Schema) => [...required.filter((name) => name !== key), ...needed];
  const properties = Object.entries({ ...object.properties, [key]: left ?? {} }).filter(
    ([name]) => name !== key || isOffered,
  );
  return {
    ...object,
    nullable: false,
    properties: object.properties && Object.fromEntries(properties),
    required: requiredIn(object),
    withheld: [...(object.withheld ?? []), ...keys],
    variants: object.variants?.map((variant) => ({
      ...variant,
      required: requiredIn(variant),
      lacksBound: variant.lacksBound || !own(variant.properties, key),
    })),
  };
}
