// What a turn adds to the stats, read from the state before and after it.
import type { CallOutcome } from '../../../protocol/call.js';
import type { Conversation } from '../../../protocol/conversation.js';
import type { Reply } from '../../../protocol/reply.js';
import type { Ending } from '../../../protocol/staff.js';
import { abandoned, type Tally, waitingIn } from '../../../protocol/tally.js';
import { type Ended, settledIn } from './ended.js';

const isIn = (calls: { callId: string }[], { callId }: { callId: string }) =>
  calls.some((call) => call.callId === callId);

/** `at` is when the reply was ready. */
export const talliesOf = (before: Conversation, ended: Ended, { reply, at }: { reply: Reply; at: number }): Tally[] => [
  ...taskTallies(before, ended),
  ...settlementTallies(before, ended),
  ...approvalTallies(before, ended),
  ...only(before.turn === 0, { name: 'conversation' }),
  ...only(ended.conversation.withHuman && !before.withHuman, { name: 'handover' }),
  ...only(ended.opening.input.name === 'message' && !before.withHuman, {
    name: 'reply',
    amount: at - ended.opening.at,
  }),
  ...only(Boolean(reply.usage.costUsd), { name: 'cost', amount: reply.usage.costUsd }),
];

const only = (applies: boolean, tally: Tally) => (applies ? [tally] : []);

/**
 * A task has a new `callId` with each proposal, so it is followed by its tool: what has gone from the state without an
 * outcome is carried on by what is new for that tool. A surplus of the new has started; one of the gone was abandoned.
 */
function taskTallies(before: Conversation, { conversation: after, outcomes, opening }: Ended): Tally[] {
  const [waited, waits] = [waitingIn(before), waitingIn(after)];
  const ends = outcomes.filter((call) => !call.builtin && !isIn(waits, call));
  const [earlier, later] = [
    [...before.tasks, ...waited],
    [...after.tasks, ...waits, ...ends],
  ];
  const gone = earlier.filter((open) => !isIn(later, open));
  const hasExpired = (open: { callId: string }) => before.tasksExpireAt <= opening.at && isIn(before.tasks, open);

  const tallies = ends.map((call): Tally => ({ name: endingOf(call, isIn(waited, call)), tool: call.tool }));
  for (const { tool } of later.filter((call) => !isIn(earlier, call))) {
    const carriedOn = gone.findIndex((open) => open.tool === tool && !hasExpired(open));
    if (carriedOn < 0) tallies.push({ name: 'started', tool });
    else gone.splice(carriedOn, 1);
  }
  return [...tallies, ...gone.flatMap(abandoned)];
}

function endingOf({ status, fault, rule }: CallOutcome, hasWaited: boolean): Ending {
  if (status === 'denied') return fault || rule ? 'refused' : 'declined';
  return status === 'skipped' && hasWaited && !fault ? 'abandoned' : status;
}

/** A write whose run was terminated can be settled although no turn has counted it. */
const settlementTallies = (before: Conversation, ended: Ended): Tally[] =>
  settledIn(ended).flatMap(({ callId, tool, status }): Tally[] => [
    before.unsettled.includes(callId) ? { name: 'unknown', tool, count: -1 } : { name: 'started', tool },
    { name: status === 'ok' ? 'ok' : 'failed', tool },
  ]);

function approvalTallies({ waits, limits }: Conversation, { conversation, opening: { input, at } }: Ended): Tally[] {
  const wait = input.name === 'decision' ? waits.find(({ callId }) => callId === input.payload.callId) : undefined;
  if (wait?.waitingFor !== 'approver' || wait.expiresAt === undefined || !limits) return [];
  const stillWaits = conversation.waits.some(
    ({ callId, waitingFor }) => callId === wait.callId && waitingFor === 'approver',
  );
  return only(!stillWaits, { name: 'approval', amount: at - (wait.expiresAt - limits.approvalTtl) });
}
