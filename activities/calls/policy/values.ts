// The values that go into an expression and come out of it.
import type { Args } from '../../../protocol/reply.js';
import { isObject, parseExactJson, toJson } from '../../../support/json.js';
import { CheckFailure } from '../../checks/team-code.js';

export interface Evaluation {
  value: unknown;
  /** False if a path that the expression read had no value. */
  complete: boolean;
}

/** JavaScript and JSONata mark their own objects with these keys. Data with one could run as a function, or be misread. */
const RESERVED_KEY = /[{,]"(_jsonata_\w+|outerWrapper|tupleStream|__proto__)":/;

/** A copy that is plain JSON, in which an integer past 2^53 is a string of its digits. */
export function asData<Value>(value: Value): Value {
  if (value === undefined) return value;
  const json = toJson(value);
  if (RESERVED_KEY.test(json))
    throw new CheckFailure('It met data with a key that is reserved, such as _jsonata_function.');
  const copy = parseExactJson(json);
  if (copy === undefined) throw new CheckFailure('It met a value that is not JSON.');
  return copy as Value;
}

/** A `null` in the context is no value, as for `bind`. Otherwise "nobody" would own each order that has no owner. */
export const withoutNulls = (context: Args): Args =>
  Object.fromEntries(
    Object.entries(context)
      .filter(([, value]) => value !== null)
      .map(([key, value]) => [key, isObject(value) ? withoutNulls(value) : value]),
  );
