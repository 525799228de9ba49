// The one wait mechanism, for the user, an approver and a client.
import { canonical } from '../../protocol/canonical.js';
import type { Call, Conversation, Wait } from '../../protocol/conversation.js';
import type { CallPhrase, ClosedCall } from '../../protocol/draft.js';
import { change, messageOf, type Turn } from './turn.js';

const MAX_WAITS = 50;

export const forUser = ({ waits }: Conversation) => waits.filter(({ waitingFor }) => waitingFor === 'user');

export function closeCall(turn: Turn, call: Call, end: Pick<ClosedCall, 'status' | 'fault' | 'superseded'>): Turn {
  const { callId, tool, args, effect } = call;
  return { ...turn, closed: [...turn.closed, { callId, tool, args, effect, cached: false, ...end }] };
}

export function noteCall(turn: Turn, { callId, tool, args }: Call, phrase: CallPhrase): Turn {
  return { ...turn, notes: [...turn.notes, { say: 'call', phrase, call: { callId, tool, args } }] };
}

export const isSame = (wait: Wait, { tool, args, fingerprint }: Call) =>
  wait.tool === tool && wait.fingerprint === fingerprint && canonical(wait.args) === canonical(args);

export function addWait(turn: Turn, call: Call, waitingFor: Wait['waitingFor']): Turn {
  const { waits } = turn.conversation;
  if (waits.some((wait) => isSame(wait, call))) return { ...turn, touchedWaits: true };
  // In a headless turn nobody is there to answer.
  if (messageOf(turn)?.headless || waits.length >= MAX_WAITS) {
    return { ...closeCall(turn, call, { status: 'denied', fault: 'refused' }), needsModel: true };
  }
  const expiresAt = turn.admitted.at + (waitingFor === 'approver' ? turn.limits.approvalTtl : turn.limits.taskTtl);
  return { ...change(turn, { waits: [...waits, { ...call, waitingFor, expiresAt }] }), touchedWaits: true };
}

export const removeWaits = (turn: Turn, gone: Wait[]): Turn =>
  change(turn, { waits: turn.conversation.waits.filter((wait) => !gone.includes(wait)) });

/** Ends waits without running them, and tells the user of each with `phrase`. */
export function closeWaits(turn: Turn, waits: Wait[], status: 'denied' | 'skipped', phrase?: CallPhrase): Turn {
  return waits.reduce(
    (next, wait) => {
      // A client that was handed a write may have made it.
      if (wait.waitingFor === 'client' && wait.effect === 'write') return closeCall(next, wait, { status: 'unknown' });
      const closed = closeCall(next, wait, { status });
      return phrase ? noteCall(closed, wait, phrase) : closed;
    },
    removeWaits(turn, waits),
  );
}

/** New arguments void a wait. The user sees a new confirmation for themselves, but must be told of an approver's. */
export function supersede(turn: Turn, wait: Wait): Turn {
  if (wait.waitingFor === 'approver') return closeWaits(turn, [wait], 'skipped', 'withdrawn');
  return closeCall(removeWaits(turn, [wait]), wait, { status: 'skipped', superseded: true });
}

/** Lets calls go ahead: a client's wait for it, and the others are returned to be run. */
export function release(turn: Turn, calls: Call[]): [Turn, Call[]] {
  const handed = calls.filter(({ client }) => client).reduce((next, call) => addWait(next, call, 'client'), turn);
  return [handed, calls.filter(({ client }) => !client)];
}
