import { isSafeNumber, LosslessNumber, stringify } from 'lossless-json';
import { objectOf, parseJson } from '../../support/json.js';
import { compileExpression } from '../language/expression.js';
import { exactNumber } from '../language/schema/scalar.js';
import { Failure } from './failure.js';

export type Projection = (body: string) => Promise<string>;

/**
 * JSONata can compare and join a number that a double would change only as a string. `write` makes such strings numbers
 * again, but for those that the body has as strings too.
 */
function read(body: string) {
  const long = new Set<unknown>();
  const value = parseJson(body, (digits) => {
    if (isSafeNumber(digits) && exactNumber(digits) !== digits) return Number(digits);
    long.add(digits);
    return digits;
  });
  if (long.size > 0) for (const [, digits] of body.matchAll(/"(-?[\d.]{16,})"/g)) long.delete(digits);
  const exact = (_: string, each: unknown) => (long.has(each) ? new LosslessNumber(String(each)) : each);
  const write = (projected: unknown) =>
    typeof projected === 'string' ? projected : (stringify(projected, exact) ?? 'null');
  return { value: value ?? body, write };
}

export async function compileProjection(tool: string, source: string): Promise<Projection> {
  const evaluate = await compileExpression(`overrides.${tool}.project`, source);
  return async (body) => {
    const { value, write } = read(body);
    const projected = await evaluate(value).catch((error: unknown) => {
      // JSONata's own message may quote the very data that the projection is there to keep out.
      throw new Failure('invalid', `The result does not fit its projection (JSONata ${objectOf(error).code}).`);
    });
    return write(projected);
  };
}
