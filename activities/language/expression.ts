// JSONata, as overrides and the policy use it.

import { createContext, Script } from 'node:vm';
import type jsonata from 'jsonata';
import { UsageError } from '../../support/errors.js';
import { objectOf } from '../../support/json.js';
import { lazy } from '../../support/lazy.js';
import { createYielder } from '../../support/yielder.js';

const LIMITS = { timeout: 5000, stack: 500 };

/** For all the matches of one use of a regular expression. Far more than a sound one needs, also on a busy machine. */
const MATCH_TIMEOUT_MS = 1000;

/** Rejects with JSONata's own error, whose message may quote the data: pass on only its `code`. */
export type Evaluate = (input: unknown, bindings?: Record<string, unknown>) => Promise<unknown>;

/** `where` is the key in the configuration, such as `overrides.getOrder.project`. */
export async function compileExpression(where: string, source: string): Promise<Evaluate> {
  const expression = await parseExpression(where, source);
  return (input, bindings) => expression.evaluate(input, bindings);
}

export async function parseExpression(where: string, source: string, limits: jsonata.JsonataOptions = {}) {
  const { default: parse } = await import('jsonata');
  try {
    const expression = parse(source, {
      ...LIMITS,
      ...limits,
      RegexEngine: TimedRegExp as unknown as RegExpConstructor,
    });
    // JSONata awaits only microtasks, so over a large result it would hold up every heartbeat.
    expression.assign(Symbol.for('jsonata.__evaluate_entry') as never, createYielder());
    return expression;
  } catch (cause) {
    throw new UsageError(`${where} is not valid JSONata: ${objectOf(cause).message}`, { cause });
  }
}

const matcher = lazy(() => ({ script: new Script('match()'), scope: createContext({}) }));

/** JSONata's timeout cannot interrupt a match that backtracks without end. Only a script can be stopped there. */
class TimedRegExp extends RegExp {
  #left = MATCH_TIMEOUT_MS;

  override exec(text: string): RegExpExecArray | null {
    const { script, scope } = matcher();
    if (this.#left <= 0) throw Object.assign(new Error('Matching took too long.'), { code: 'D1012' });
    const start = performance.now();
    scope.match = () => super.exec(text);
    try {
      return script.runInContext(scope, { timeout: Math.ceil(this.#left) });
    } finally {
      scope.match = undefined;
      this.#left -= performance.now() - start;
    }
  }
}
