// Calls that no longer wait for the consent that the recording asked for, or newly wait for an approver. The turn in
// which that happens differs. Later turns would only repeat that difference in misleading words.
import type { Expected } from '../protocol/replay.js';
import type { Reply } from '../protocol/reply.js';
import { isSubset } from './compare.js';
import type { Unasked } from './outcome.js';

const isAmong = (calls: Unasked[], call: Unasked) => calls.some(({ tool, args }) => isSubset({ tool, args }, call));

/** `before` is what the previous turn was expected to leave waiting. */
export function findUnasked(expected: Expected, reply: Reply, before: Unasked[]): Unasked[] {
  const dispatched = [
    ...reply.calls.filter(({ status }) => status !== 'denied'),
    ...reply.pending.filter(({ waitingFor }) => waitingFor === 'client' || waitingFor === 'job'),
  ];
  const withApprover = reply.pending.filter(({ waitingFor }) => waitingFor === 'approver');
  return (expected.pending ?? []).flatMap(({ tool, args, waitingFor }): Unasked[] => {
    const isIt = (call: Unasked) => isSubset({ tool, args }, call);
    if (waitingFor !== 'user' && waitingFor !== 'approver') return [];
    if (before.some((wait) => isIt(wait) && wait.waitingFor === waitingFor)) return [];
    if (dispatched.some(isIt)) return [{ tool, args }];
    return waitingFor === 'user' && withApprover.some(isIt) ? [{ tool, args, waitingFor }] : [];
  });
}

/** Those that a turn was expected to leave waiting for consent. */
export const stillAwaited = (unasked: Unasked[], { pending = [] }: Expected = {}) =>
  unasked.filter((call) =>
    pending.some((wait) => (wait.waitingFor === 'user' || wait.waitingFor === 'approver') && isSubset(call, wait)),
  );

/** Whether a turn did nothing but answer for calls that nobody is asked about now. */
export function isMoot(expected: Expected, unasked: Unasked[], before: Unasked[]): boolean {
  if (stillAwaited(unasked, expected).length === unasked.length) return false;
  const { calls = [], pending = [] } = expected;
  return (
    calls.every((call) => isAmong(unasked, call)) && pending.every((wait) => isAmong([...unasked, ...before], wait))
  );
}

export function without<Turn extends Expected>(unasked: Unasked[], turn: Turn): Turn {
  const others = <Call extends Unasked>(calls: Call[]) => calls.filter((call) => !isAmong(unasked, call));
  const { calls, pending } = turn;
  return { ...turn, ...(calls && { calls: others(calls) }), ...(pending && { pending: others(pending) }) };
}

/** Leaves out what has waited for an approver since an earlier turn, unless this turn is expected to show it. */
export const withoutNewlyHeld = (pending: Reply['pending'], before: Reply['pending'], expected: Expected) =>
  pending.filter(
    (wait) =>
      !before.some(({ callId, waitingFor }) => callId === wait.callId && waitingFor === 'approver') ||
      isAmong(expected.pending ?? [], wait),
  );
