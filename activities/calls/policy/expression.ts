// One expression of the policy, whether it is JSONata or a function.
import { z } from 'zod';
import type { Config } from '../../../protocol/config/index.js';
import type { PolicyExpression } from '../../../protocol/config/policy.js';
import type { PolicyScope } from '../../../protocol/policy.js';
import { UsageError } from '../../../support/errors.js';
import { compileFunction } from './function.js';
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
