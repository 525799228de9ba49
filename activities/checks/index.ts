// Guardrails and hooks are one mechanism: a list of named checks for each point.

import { LRUCache } from 'lru-cache';
import type { CheckContext, CheckModels, CheckPoint, Checks, Verdict } from '../../protocol/checks.js';
import { type Check, HOOK_POINTS, type HookName } from '../../protocol/config/checks.js';
import type { Config } from '../../protocol/config/index.js';
import { hashOf } from '../../support/hash.js';
import { guardrailCheck, isSlow } from './guardrails.js';
import { type NamedCheck, runCheck } from './run-check.js';

const HOOK_TIMEOUT_MS = 30_000;

export function createChecks(config: Config, models: CheckModels): Checks {
  const byPoint = new Map<CheckPoint, NamedCheck[]>();
  const add = (point: CheckPoint, check: NamedCheck) => byPoint.set(point, [...(byPoint.get(point) ?? []), check]);

  for (const side of ['input', 'output'] as const) {
    for (const [index, guardrail] of config.guardrails[side].entries()) {
      const { name = `guardrails.${side}[${index}]`, timeout, onError } = guardrail;
      const check = guardrailCheck({ ...guardrail, name }, config, models) as Check<unknown>;
      add(side === 'input' && isSlow(guardrail) ? 'slowInput' : side, { name, check, timeout, onError });
    }
  }
  for (const [hook, point] of Object.entries(HOOK_POINTS)) {
    const check = config.hooks[hook as HookName] as Check<unknown> | undefined;
    if (check) add(point, { name: `hooks.${hook}`, check, timeout: HOOK_TIMEOUT_MS, onError: 'block' });
  }

  const checks: Checks = {
    has: (point) => byPoint.has(point),
    run: (point, value, context) => runInOrder(byPoint.get(point) ?? [], value, context),
  };
  return config.guardrails.regenerate > 0 ? judgingOutputOnce(checks) : checks;
}

/** An answer that may be regenerated is checked as it is written and again as it is committed: a judge is paid once. */
function judgingOutputOnce({ has, run }: Checks): Checks {
  const passed = new LRUCache<string, Verdict<unknown>>({ max: 200, ttl: 10_000 });
  return {
    has,
    async run(point, value, context) {
      if (point !== 'output') return run(point, value, context);
      const key = hashOf([context.conversationId, context.messageId, value]);
      const verdict = (passed.get(key) as Verdict<typeof value> | undefined) ?? (await run(point, value, context));
      if (!verdict.blocked) passed.set(key, verdict);
      return verdict;
    },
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
