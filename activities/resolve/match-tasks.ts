// Which open task or wait each call of a proposal carries on.
import { canonical } from '../../protocol/canonical.js';
import type { Conversation } from '../../protocol/conversation.js';
import type { Args } from '../../protocol/reply.js';
import { own } from '../../support/json.js';
import { valueAt, withValueAt } from '../tools/arguments.js';
import type { Catalog, Tool } from '../tools/tool.js';

export interface Open {
  callId: string;
  tool: string;
  args: Args;
  missing: string[];
}

export interface Given {
  tool: Tool;
  given: Args;
  open?: Open;
}

/** A call that began to wait in this very turn is not corrected by the next step, only joined. */
export function openCalls({ tasks, waits }: Conversation, proposedNow: Set<string>): Open[] {
  return [
    ...tasks.map(({ callId, tool, collectedParams, missing }) => ({ callId, tool, args: collectedParams, missing })),
    ...waits
      .filter(({ callId, waitingFor }) => waitingFor !== 'client' && !proposedNow.has(callId))
      .map(({ callId, tool, args }) => ({ callId, tool, args, missing: [] })),
  ];
}

/** Values that agree count for a pairing, values that are asked for count a little, and values that clash count against. */
function fit(given: Args, { args, missing }: Open): number {
  return Object.entries(given).reduce((score, [name, value]) => {
    const known = own(args, name);
    if (known === undefined) return score + (missing.includes(name) ? 1 : 0);
    return score + (canonical(known) === canonical(value) ? 2 : -2);
  }, 0);
}

/** Pairs calls with open work on the same tool, best fit first, and otherwise in order. */
export function matchTasks<Call extends Given>(calls: Call[], open: Open[]): Call[] {
  const pairs = calls
    .flatMap((call) =>
      open.filter(({ tool }) => tool === call.tool.name).map((task) => ({ call, task, fit: fit(call.given, task) })),
    )
    .sort((a, b) => b.fit - a.fit);
  const matched = new Map<Call, Open>();
  const taken = new Set<Open>();
  for (const { call, task } of pairs) {
    if (matched.has(call) || taken.has(task)) continue;
    matched.set(call, task);
    taken.add(task);
  }
  return calls.map((call) => ({ ...call, open: matched.get(call) }));
}

/** A value that several tasks lack was asked for once, so its answer goes to those that the proposal left out too. */
export function sharedAnswers(calls: Given[], open: Open[], catalog: Catalog): Given[] {
  const answers = calls.flatMap(({ tool, given, open: asked }) =>
    (asked?.missing ?? []).flatMap((path) => {
      const value = valueAt(tool, given, path) ?? undefined;
      return asked && value !== undefined ? [{ path, value, asked }] : [];
    }),
  );
  return open.flatMap((task) => {
    const tool = catalog.find(task.tool);
    if (!tool || calls.some((call) => call.open === task)) return [];
    // Two tasks that are alike so far differ in just the values that they still lack.
    const isTwin = (other: Open) => other.tool === task.tool && canonical(other.args) === canonical(task.args);
    const shared = answers.filter(({ path, asked }) => task.missing.includes(path) && !isTwin(asked));
    const given = shared.reduce((args, { path, value }) => withValueAt(tool, args, path, value), {} as Args);
    return shared.length > 0 ? [{ tool, given, open: task }] : [];
  });
}
