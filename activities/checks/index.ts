// Guardrails and hooks are one mechanism: a list of named checks for each point.
import type { CheckContext, CheckPoint, Checks, Verdict } from '../../protocol/checks.js';
import { type Check, HOOK_POINTS, type HookName } from '../../protocol/config/checks.js';
import type { Config } from '../../protocol/config/index.js';
import { guardrailCheck, isSlow } from './guardrails.js';
import { type NamedCheck, runCheck } from './run-check.js';

const HOOK_TIMEOUT_MS = 30_000;

export function createChecks(config: Config): Checks {
  const byPoint = new Map<CheckPoint, NamedCheck[]>();
  const add = (point: CheckPoint, check: NamedCheck) => byPoint.set(point, [...(byPoint.get(point) ?? []), check]);

  for (const side of ['input', 'output'] as const) {
    for (const [index, guardrail] of config.guardrails[side].entries()) {
      const { name = `guardrails.${side}[${index}]`, timeout, onError } = guardrail;
      const check = guardrailCheck({ ...guardrail, name }, config) as Check<unknown>;
      add(side === 'input' && isSlow(guardrail) ? 'slowInput' : side, { name, check, timeout, onError });
    }
  }
  for (const [hook, point] of Object.entries(HOOK_POINTS)) {
    const check = config.hooks[hook as HookName] as Check<unknown> | undefined;
    if (check) add(point, { name: `hooks.${hook}`, check, timeout: HOOK_TIMEOUT_MS, onError: 'block' });
  }

  return {
    has: (point) => byPoint.has(point),
    run: (point, value, context) => runInOrder(byPoint.get(point) ?? [], value, context),
  };
}

async function runInOrder<Value>(checks: NamedCheck[], value: Value, context: CheckContext): Promise<Verdict<Value>> {
  let verdict: Verdict<Value> = { blocked: false, value };
  for (const check of checks) {
    if (verdict.blocked) break;
    verdict = await runCheck<Value>(check, verdict.value, context);
  }
  return verdict;
}
