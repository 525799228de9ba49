// Turns a `limit` into the quota that one call would take. The store adds quotas up.
import type { Config } from '../../../protocol/config/index.js';
import type { PolicyEntry } from '../../../protocol/config/policy.js';
import type { PolicyCall, Quota } from '../../../protocol/policy.js';
import { UsageError } from '../../../support/errors.js';
import { hashOf } from '../../../support/hash.js';
import { type Expression, type Rule, ruleAt } from './expression.js';
import { RuleFault } from './inquiry.js';
import type { Evaluation } from './values.js';

type Written = NonNullable<PolicyEntry['limit']>;

export interface Limit extends Rule, Pick<Quota, 'max' | 'every' | 'reason'> {
  identity: string;
  per: 'user' | 'conversation' | Expression;
  sum?: Expression;
}

/** What is counted. Neither the entry's position nor `max` is part of it, so editing those keeps the totals. */
export function limitIdentity(tools: string[], { name, per, sum = '1', every }: Written): string {
  const textOf = (expression: unknown) => String(expression).replace(/\s+/g, ' ');
  return hashOf(name ?? [[...new Set(tools)].sort(), textOf(per), textOf(sum), every ?? null]);
}

/** Two limits in the same JSONata do count the same. Two functions of the same text may not, nor two of one name. */
export function refuseSharedTotals(config: Config): void {
  const seen = new Map<string, number>();
  for (const [index, { tools, limit }] of config.policy.entries()) {
    if (!limit || (!limit.name && typeof limit.per !== 'function' && typeof limit.sum !== 'function')) continue;
    const identity = limitIdentity(tools, limit);
    if (seen.has(identity)) {
      const { where } = ruleAt(config, ['policy', index, 'limit']);
      throw new UsageError(
        `${where} would share its totals with policy[${seen.get(identity)}].limit. Give each its own name.`,
      );
    }
    seen.set(identity, index);
  }
}

export function quotaOf(limit: Limit, call: PolicyCall, found: { per?: Evaluation; sum?: Evaluation }): Quota {
  const { identity, max, every, rule, reason } = limit;
  const amount = found.sum ? found.sum.value : 1;
  if (typeof amount !== 'number' || amount < 0) throw new RuleFault(limit, 'Its sum is not a number from 0 up.');
  const holder = holderOf(
    found.per ?? { value: limit.per === 'user' ? call.userId : call.conversationId, complete: true },
  );
  if (holder === undefined) {
    throw new RuleFault(
      limit,
      limit.per === 'user' ? 'It is per user, and there is no userId.' : 'Its per has no value.',
    );
  }
  const conversationId = limit.per === 'conversation' ? call.conversationId : undefined;
  const key = hashOf([identity, holder]);
  return { key, amount, max, every, conversationId, rule, reason, ...(found.per && { isComputed: true }) };
}

function holderOf({ value, complete }: Evaluation): unknown {
  if (value === undefined || value === null || value === '') return undefined;
  // One API gives an id as 7 and another as "7".
  if (typeof value !== 'object') return String(value);
  // JSONata drops a missing part of `[userId, args.card]`, which would open a fresh total.
  return complete && Object.keys(value).length > 0 ? value : undefined;
}
