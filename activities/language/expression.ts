// JSONata, as overrides and the policy use it.
import { UsageError } from '../../support/errors.js';
import { objectOf } from '../../support/json.js';

const LIMITS = { timeout: 5000, stack: 500 };

/** Rejects with JSONata's own error, whose message may quote the data: pass on only its `code`. */
export type Evaluate = (input: unknown, bindings?: Record<string, unknown>) => Promise<unknown>;

/** `where` is the key in the configuration, such as `overrides.getOrder.project`. */
export async function compileExpression(where: string, source: string): Promise<Evaluate> {
  const { default: jsonata } = await import('jsonata');
  try {
    const expression = jsonata(source, LIMITS);
    return (input, bindings) => expression.evaluate(input, bindings);
  } catch (cause) {
    throw new UsageError(`${where} is not valid JSONata: ${objectOf(cause).message}`, { cause });
  }
}
