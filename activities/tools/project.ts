import { isSafeNumber, LosslessNumber } from 'lossless-json';
import { UsageError } from '../../support/errors.js';
import { objectOf, parseJson, toText } from '../../support/json.js';
import { Failure } from './failure.js';

export type Projection = (body: string) => Promise<string>;

const LIMITS = { timeout: 5000, stack: 500 };

const exactNumber = (digits: string) => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits));

export async function compileProjection(tool: string, source: string): Promise<Projection> {
  const { default: jsonata } = await import('jsonata');
  try {
    const expression = jsonata(source, LIMITS);
    return async (body) => {
      const projected = await expression.evaluate(parseJson(body, exactNumber) ?? body).catch((error: unknown) => {
        // JSONata's own message may quote the very data that the projection is there to keep out.
        throw new Failure('invalid', `The result does not fit its projection (JSONata ${objectOf(error).code}).`);
      });
      return toText(projected);
    };
  } catch (cause) {
    throw new UsageError(`overrides.${tool}.project is not valid JSONata: ${objectOf(cause).message}`, { cause });
  }
}
