import { isSafeNumber, LosslessNumber, stringify } from 'lossless-json';
import { UsageError } from '../../support/errors.js';
import { objectOf, parseJson } from '../../support/json.js';
import { Failure } from './failure.js';

export type Projection = (body: string) => Promise<string>;

const LIMITS = { timeout: 5000, stack: 500 };

/**
 * JSONata can compare and join a number that a double would change only as a string. `write` makes such strings numbers
 * again, but for those that the body has as strings too.
 */
function read(body: string) {
  const long = new Set<unknown>();
  const value = parseJson(body, (digits) => {
    if (isSafeNumber(digits)) return Number(digits);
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
  const { default: jsonata } = await import('jsonata');
  try {
    const expression = jsonata(source, LIMITS);
    return async (body) => {
      const { value, write } = read(body);
      const projected = await expression.evaluate(value).catch((error: unknown) => {
        // JSONata's own message may quote the very data that the projection is there to keep out.
        throw new Failure('invalid', `The result does not fit its projection (JSONata ${objectOf(error).code}).`);
      });
      return write(projected);
    };
  } catch (cause) {
    throw new UsageError(`overrides.${tool}.project is not valid JSONata: ${objectOf(cause).message}`, { cause });
  }
}
