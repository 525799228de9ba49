// The one wait mechanism, for the user, an approver, a client and a job.
import { type Call, isRunning, type Wait } from '../../protocol/call.js';
import { canonical } from '../../protocol/canonical.js';
import { forUser } from '../../protocol/conversation.js';
import type { CallPhrase, ClosedCall } from '../../protocol/draft.js';
import { bytesOf, change, messageOf, type Turn } from './turn.js';

const MAX_WAITS = 50;
/** For all tasks and waits. They travel in Temporal's payloads, of at most 2 MiB, beside the inbox and the ended calls. */
const MAX_OPEN_BYTES = 400 * 1024;

type End = Pick<ClosedCall, 'status' | 'fault' | 'rule' | 'superseded'>;

export function closeCall(turn: Turn, call: Call, end: End): Turn {
  const { callId, tool, args, proposed, effect } = call;
  return {
    ...turn,
    closed: [...turn.closed, { callId, tool, args, ...(proposed && { proposed }), effect, cached: false, ...end }],
  };
}

export const closeCalls = (turn: Turn, calls: Call[], end: End) =>
  calls.reduce((next, call) => closeCall(next, call, end), turn);

export function noteCall(turn: Turn, { callId, tool, args }: Call, phrase: CallPhrase, parameters?: string[]): Turn {
  return { ...turn, notes: [...turn.notes, { say: 'call', phrase, call: { callId, tool, args }, parameters }] };
}

export const isSame = (wait: Call, { tool, args }: Call) =>
  wait.tool === tool && canonical(wait.args) === canonical(args);

/** Whether the state can take `more` beside what is open. */
export const hasRoom = ({ conversation: { tasks, waits } }: Turn, more: object[]) =>
  bytesOf([tasks, waits, more]) <= MAX_OPEN_BYTES;

/** Why these calls cannot all wait, if they cannot. In a headless turn nobody is there to answer. */
export function whyNoWait(turn: Turn, calls: Call[]): End | undefined {
  if (messageOf(turn)?.headless) return { status: 'denied', fault: 'refused' };
  const fits = turn.conversation.waits.length + calls.length <= MAX_WAITS && hasRoom(turn, calls);
  return fits ? undefined : { status: 'denied', fault: 'too_large' };
}

/** A running call has been dispatched already, so it is kept whatever the limits. */
export function addWait(turn: Turn, call: Call & Pick<Wait, 'next'>, waitingFor: Wait['waitingFor']): Turn {
  const { admitted, limits, conversation } = turn;
  const ttl = waitingFor === 'approver' ? limits.approvalTtl : limits.taskTtl;
  const wait = { ...call, waitingFor, expiresAt: waitingFor === 'job' ? undefined : admitted.at + ttl };
  const refusal = isRunning(wait) ? undefined : whyNoWait(turn, [call]);
  if (refusal) return { ...closeCall(turn, call, refusal), needsModel: true };
  const added = change(turn, { waits: [...conversation.waits, wait] });
  return { ...added, touchedWaits: true, newWaits: [...turn.newWaits, call.callId] };
}

export const removeWaits = (turn: Turn, gone: Wait[]): Turn =>
  change(turn, { waits: turn.conversation.waits.filter((wait) => !gone.includes(wait)) });

export const callIn = ({ waitingFor, expiresAt, next, held, ...call }: Wait): Call => call;

/** Ends waits with no result, and tells the user of each with `phrase`. */
export function closeWaits(turn: Turn, waits: Wait[], status: 'denied' | 'skipped', phrase?: CallPhrase): Turn {
  return waits.reduce(
    (before, wait) => {
      // Whoever was given a write may have made it.
      const mayBeMade = isRunning(wait) && wait.effect === 'write';
      const closed = closeCall(before, wait, { status: mayBeMade ? 'unknown' : status });
      const noted = phrase && !mayBeMade ? noteCall(closed, wait, phrase) : closed;
      return closeCalls(noted, wait.next ?? [], { status: 'skipped', fault: 'earlier' });
    },
    removeWaits(turn, waits),
  );
}

/**
 * Each reply ends with the confirmations that wait, so one that an output guardrail blocks would block them all. The
 * note leaves out its values for the same reason.
 */
export function withdrawBlocked(turn: Turn): Turn {
  if (turn.conversation.lastReply?.stopReason !== 'output_guardrail') return turn;
  const waits = forUser(turn.conversation);
  const closed = closeCalls(removeWaits(turn, waits), waits, { status: 'skipped', superseded: true });
  return waits.reduce((next, wait) => noteCall(next, { ...wait, args: {} }, 'withdrawn'), closed);
}

/** Takes writes out of the queues behind running calls, and the reply says so. */
export function withdrawQueued(turn: Turn, isGone: (call: Call) => boolean, end: End): Turn {
  const { waits } = turn.conversation;
  const gone = waits.flatMap(({ next = [] }) => next.filter(isGone));
  if (gone.length === 0) return turn;
  const left = waits.map((wait) => {
    const next = wait.next?.filter((call) => !isGone(call));
    return next ? { ...wait, next: next.length > 0 ? next : undefined } : wait;
  });
  return gone.reduce(
    (next, call) => noteCall(closeCall(next, call, end), call, 'withdrawn'),
    change(turn, { waits: left }),
  );
}

/** New arguments void a wait, and the reply says so. */
export function supersede(turn: Turn, wait: Wait): Turn {
  const end: End = { status: 'skipped', ...(wait.waitingFor === 'user' && { superseded: true }) };
  const closed = closeCall(removeWaits(turn, [wait]), wait, end);
  // The user has not seen a call that was proposed in this turn.
  if (turn.proposedWaits.includes(wait.callId)) return closed;
  return { ...noteCall(closed, wait, 'withdrawn'), replaced: [...turn.replaced, wait] };
}

/**
 * Consent holds for one owner and context. When either changes, each call that has not been dispatched goes back to the
 * user, under a new id, so that a decision about it as it was approves nothing.
 */
export function voidConsent(start: Turn): Turn {
  const { waits, turn: number } = start.conversation;
  const isVoid = (wait: Wait) => !isRunning(wait) && !start.newWaits.includes(wait.callId);
  const kept = waits.filter((wait) => !isVoid(wait)).map((wait) => ({ ...wait, next: undefined }));
  const voided = waits.flatMap((wait) => (isVoid(wait) ? callIn(wait) : (wait.next ?? [])));
  return voided.reduce(
    (turn, call) => {
      const callId = `${call.callId.replace(/-\d+$/, '')}-${number + 1}`;
      const closed = closeCall(turn, call, { status: 'skipped', superseded: true });
      return addWait(closed, { ...call, callId, agreed: undefined }, 'user');
    },
    change(start, { waits: kept, remembered: [], shown: undefined }),
  );
}
