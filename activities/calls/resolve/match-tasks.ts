// Which open task or wait each call of a proposal carries on.

import { argsAsProposed, isRunning, queuedBehind, type Wait } from '../../../protocol/call.js';
import { canonical } from '../../../protocol/canonical.js';
import type { Conversation, Task } from '../../../protocol/conversation.js';
import type { Args } from '../../../protocol/reply.js';
import type { Catalog, Tool } from '../../../protocol/tool.js';
import { childOf } from '../../../support/json.js';
import { missingArguments, schemaAt, valueAt, withValueAt } from '../../language/schema/arguments.js';
import { leavesOf } from '../../language/schema/leaves.js';
import { isShared } from '../../language/wording/open-parameters.js';
import { isIdentifier } from './identifier.js';

export interface Open extends Pick<Task, 'offer' | 'hints'> {
  callId: string;
  tool: string;
  args: Args;
  missing: string[];
  invalid?: string[];
  ungrounded?: string[];
  waitingFor?: Wait['waitingFor'];
}

export interface Given {
  tool: Tool;
  given: Args;
  open?: Open;
  /** The user has chosen to go on without the values that were refused. */
  asIs?: true;
  hints?: Task['hints'];
  progress?: true;
}

/** A call that began to wait since the user last spoke is not corrected by the next step, only joined. */
export function openCalls({ tasks, waits }: Conversation, proposedNow: Set<string>): Open[] {
  return [
    ...tasks.map(({ collectedParams, ...task }) => ({ ...task, args: collectedParams })),
    ...waits
      .flatMap((wait) => (isRunning(wait) ? queuedBehind(wait) : wait))
      .filter((wait) => !proposedNow.has(wait.callId))
      .map((wait) => ({ ...wait, args: argsAsProposed(wait), missing: [] })),
  ];
}

/** Pairs calls with open work on the same tool, best fit first, and otherwise in order. `agrees` is as in `Resolving`. */
export function matchTasks<Call extends Given>(calls: Call[], open: Open[], agrees = false): Call[] {
  const pairs = calls
    .flatMap((call) =>
      open
        .filter(
          (task) =>
            task.tool === call.tool.name && !isAnotherMatter(call, task) && !(agrees && isAnotherRequest(call, task)),
        )
        .map((task) => ({ call, task, ...fit(call, task) })),
    )
    .sort((a, b) => b.rank - a.rank || b.agreement - a.agreement);
  const matched = new Map<Call, Open>();
  const taken = new Set<Open>();
  for (const { call, task } of pairs) {
    if (matched.has(call) || taken.has(task)) continue;
    matched.set(call, task);
    taken.add(task);
  }
  return calls.map((call) => ({ ...call, open: matched.get(call) }));
}

/** The given values for which the open call has one already. */
const overlapOf = (given: Args, { args }: Open) =>
  leavesOf(given).flatMap((leaf) => {
    const known = leaf.keys.reduce<unknown>(childOf, args);
    return known === undefined ? [] : { ...leaf, agrees: String(known) === String(leaf.value) };
  });

/** An approver or a job may take days, and a refund of a second order must not withdraw that of the first. */
const isAnotherMatter = ({ tool, given }: Given, open: Open) =>
  open.waitingFor !== undefined &&
  open.waitingFor !== 'user' &&
  overlapOf(given, open).some(
    ({ keys, name, value, agrees }) =>
      !agrees && typeof value !== 'boolean' && isIdentifier(name, schemaAt(tool, keys.join('.')), value),
  );

/** "Yes, and refund B too": a whole call with other values is no correction of the one that was agreed to. */
const isAnotherRequest = ({ tool, given }: Given, open: Open) =>
  open.waitingFor === 'user' &&
  missingArguments(tool, given).length === 0 &&
  overlapOf(given, open).some(({ agrees }) => !agrees);

/** Best is a call that repeats the open one, then one that answers its question and contradicts nothing. */
function fit({ tool, given }: Given, open: Open) {
  const overlap = overlapOf(given, open);
  const clashes = overlap.filter(({ agrees }) => !agrees).length;
  const answers = clashes === 0 && open.missing.some((path) => valueAt(tool, given, path) !== undefined);
  const repeats = overlap.length > 0 && canonical(given) === canonical(open.args) && open.missing.length === 0;
  return { rank: repeats ? 2 : Number(answers), agreement: overlap.length - 2 * clashes };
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
    const shared = answers.filter(
      ({ path, asked }) => task.missing.includes(path) && isShared(path, asked.tool, task.tool) && !isTwin(asked),
    );
    const given = shared.reduce((args, { path, value }) => withValueAt(tool, args, path, value), {} as Args);
    return shared.length > 0 ? [{ tool, given, open: task }] : [];
  });
}
