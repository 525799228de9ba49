// What became of tasks, what the model cost and how long people waited.
import { unlessTopLevel } from '../../protocol/assistant.js';
import { ENDINGS, type Ending, type Stats } from '../../protocol/staff.js';
import type { Store, TallySum } from '../../store/store.js';

/** `since` is a time. */
export async function statsOf({ tallies }: Store, filter: { since: number; assistant?: string }): Promise<Stats> {
  const sums = await tallies.sums(filter);
  const ofTools = groups(
    sums.filter(({ tool }) => tool),
    ({ assistant, tool }) => JSON.stringify([assistant, tool]),
  );
  return {
    since: filter.since,
    tools: ofTools.map(toolOf).sort((a, b) => b.started - a.started || a.tool.localeCompare(b.tool)),
    ...totalsOf(sums),
    days: groups(sums, ({ day }) => day)
      .sort(([a], [b]) => a.day - b.day)
      .map((ofDay) => ({ day: new Date(ofDay[0].day).toISOString().slice(0, 10), ...totalsOf(ofDay) })),
  };
}

type Group = [TallySum, ...TallySum[]];

function groups(sums: TallySum[], keyOf: (sum: TallySum) => string | number): Group[] {
  const found = new Map<string | number, Group>();
  for (const sum of sums) found.get(keyOf(sum))?.push(sum) ?? found.set(keyOf(sum), [sum]);
  return [...found.values()];
}

/** Never below 0: a write may be settled within the period, and have been counted as `unknown` before it. */
const total = (sums: TallySum[], name: TallySum['name'], field: 'count' | 'amount' = 'count') =>
  Math.max(
    0,
    sums.reduce((all, sum) => (sum.name === name ? all + sum[field] : all), 0),
  );

function toolOf(sums: Group): Stats['tools'][number] {
  const lacked = groups(
    sums.filter(({ name }) => name === 'missing'),
    ({ parameter }) => parameter,
  );
  return {
    tool: sums[0].tool,
    assistant: unlessTopLevel(sums[0].assistant),
    started: total(sums, 'started'),
    ...(Object.fromEntries(ENDINGS.map((ending) => [ending, total(sums, ending)])) as Record<Ending, number>),
    missing: Object.fromEntries(lacked.map((group) => [group[0].parameter, total(group, 'missing')])),
  };
}

function totalsOf(sums: TallySum[]) {
  const timed = (name: 'reply' | 'approval') => {
    const count = total(sums, name);
    return { count, meanMs: count > 0 ? Math.round(total(sums, name, 'amount') / count) : undefined };
  };
  return {
    conversations: total(sums, 'conversation'),
    handovers: total(sums, 'handover'),
    costUsd: total(sums, 'cost', 'amount'),
    replies: timed('reply'),
    approvals: timed('approval'),
  };
}
