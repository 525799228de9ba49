// One expression of the policy, whether it is JSONata or a function.
import { z } from 'zod';
import type { Config } from '../../../protocol/config/index.js';
import type { PolicyExpression } from '../../../protocol/config/policy.js';
import type { PolicyFunction, PolicyScope } from '../../../protocol/policy.js';
import { UsageError } from '../../../support/errors.js';
import { compileJsonata } from './jsonata.js';
import type { Evaluation } from './values.js';

/** A key of the configuration. */
export interface Rule {
  /** Such as `policy[1].require[0]`. */
  rule: string;
  /** Its file, line and name, to begin a message with. */
  where: string;
}

export interface Expression extends Rule {
  evaluate(scope: PolicyScope, signal: AbortSignal): Promise<Evaluation>;
}

export function ruleAt(config: Config, path: PropertyKey[]): Rule {
  const rule = z.core.toDotPath(path);
  return { rule, where: `${config.placeOf(path)}: ${rule}` };
}

/** `whyUnreadable` says what is wrong with a tool's name as the first argument of `$read`. */
export async function compile(
  at: Rule,
  written: PolicyExpression,
  whyUnreadable: (tool: string) => string | undefined,
): Promise<Expression> {
  if (typeof written === 'function') return { ...at, evaluate: compileFunction(written) };
  const { evaluate, reads } = await compileJsonata(at.where, written);
  const problem = reads.map(whyUnreadable).find(Boolean);
  if (problem) throw new UsageError(`${at.where}: ${problem}`);
  return { ...at, evaluate };
}

/** `await` and the writers of JSON look for these on any object. */
const PROBES = new Set<PropertyKey>(['then', 'toJSON', 'isLosslessNumber']);

/** For an expression that is written as a function in errand.ts. */
const compileFunction =
  (run: PolicyFunction) =>
  async (scope: PolicyScope): Promise<Evaluation> => {
    let complete = true;
    const views = new WeakMap<object, object>();

    // In JavaScript `undefined > 100` is false, so only watching its reads tells a missing total from a small one.
    // A view shows a copy: a function that sorts a list must not change what the next rule sees.
    function watched<Value>(value: Value): Value {
      if (typeof value !== 'object' || value === null) return value;
      if (!views.has(value)) {
        const copy = Array.isArray(value)
          ? [...value]
          : Object.defineProperties({}, Object.getOwnPropertyDescriptors(value));
        const view = new Proxy(copy, {
          get(target, key) {
            const found = Reflect.get(target, key);
            if ((found ?? null) === null && typeof key === 'string' && !PROBES.has(key)) complete = false;
            return watched(found);
          },
        });
        views.set(value, view).set(view, view);
      }
      return views.get(value) as Value;
    }

    const value = await run(watched({ ...scope, $read: (tool, args) => scope.$read(tool, args).then(watched) }));
    return { value, complete };
  };
