// Visits each value inside arguments together with its schema.
import type { Schema } from '../../../protocol/tool.js';
import { isObject, own } from '../../../support/json.js';
import { itemsOf, objectSchemaOf, otherPropertiesOf } from './shape.js';

export interface Position {
  keys: string[];
  /** `undefined` for a key that its object neither lists nor leaves free. */
  schema?: Schema;
  /** Whether its object requires it. An item of a list always counts as required. */
  required: boolean;
  /** Whether it goes into a URL, a header or a cookie. */
  outsideBody: boolean;
}

/** Gives what takes the value's place. `undefined` removes a field, and leaves an item of a list as it was. */
type Change = (value: unknown, position: Position) => unknown;

/** A copy of `value` with `change` applied from the top down: the children of what it gives are visited next. */
export function mapValues(schema: Schema, value: unknown, change: Change): unknown {
  function visit(given: unknown, position: Position): unknown {
    const changed = change(given, position);
    const { keys, schema = {}, outsideBody } = position;
    const below = (key: string, child: Schema | undefined, required: boolean): Position => ({
      keys: [...keys, key],
      schema: child,
      required,
      outsideBody: outsideBody || child?.place !== undefined,
    });
    if (Array.isArray(changed)) {
      const items = itemsOf(schema) ?? {};
      return changed.map((item, index) => visit(item, below(`${index}`, items, true)) ?? item);
    }
    if (!isObject(changed) || changed instanceof Blob) return changed;
    const object = objectSchemaOf(schema) ?? {};
    const entries = Object.entries(changed).map(([name, child]) => {
      const property = own(object.properties, name) ?? otherPropertiesOf(object);
      return [name, visit(child, below(name, property, object.required?.includes(name) ?? false))];
    });
    return Object.fromEntries(entries.filter(([, child]) => child !== undefined));
  }
  return visit(value, { keys: [], schema, required: true, outsideBody: false });
}
