// What the workflow does about each way in which it can differ from the store.
import { type Call, isJob } from '../protocol/call.js';
import type { Conversation } from '../protocol/conversation.js';
import type { Recovery } from '../protocol/recovery.js';
import type { Admission } from '../protocol/steps.js';
import type { Turn } from './gate/index.js';
import { change } from './gate/turn.js';
import { closeCalls, closeWaits, removeWaits } from './gate/waits.js';

/** The state to go on with: the store's if it is further on, else the workflow's own. */
export function catchUp(known: Conversation, { recovery, storeId, assistant, limits }: Admission): Conversation {
  const conversation = recovery && 'stored' in recovery ? recovery.stored : known;
  return {
    ...conversation,
    storeId: storeId ?? conversation.storeId,
    assistant: assistant ?? conversation.assistant,
    limits: limits ?? conversation.limits,
  };
}

/** Whether a write has gone out that the user has not been told of, so that a turn is due even if no signal gets one. */
export const owesReport = ({ recovery }: Admission) =>
  Boolean(recovery && 'stored' in recovery && recovery.unreported.length > 0);

/**
 * Readies a turn for the gate. `dispatched` are the writes of an earlier try at it, if it found the store changed, and
 * `known` is the state that this try began with.
 */
export function recover(
  start: Turn,
  recovery: Recovery | undefined,
  known: Conversation,
  dispatched: Call[] = [],
): Turn {
  // A restored store can show a write as waiting that an operator is now settling.
  const { settled, strays = [] } = start.admitted;
  const adopted = change(start, { waits: [...start.conversation.waits, ...strays] });
  const turn = withoutWaits(adopted, settled ? [settled] : []);
  switch (recovery?.kind) {
    case 'ahead':
      return { ...turn, unreported: recovery.unreported };
    case 'preempted': {
      const { unreported } = recovery;
      // The store is intact, so its jobs are still watched.
      const jobs = turn.conversation.waits.filter(isJob).map(({ callId }) => callId);
      const spared = [...unreported, ...jobs];
      // The other run knew of each call that was waiting, and has told its outcome by the journal.
      const told = known.waits.map(({ callId }) => callId);
      const untold = dispatched.filter(({ callId }) => !spared.includes(callId) && !told.includes(callId));
      return { ...(untold.length > 0 ? giveUp(turn, untold, spared) : voidWrites(turn, spared)), unreported };
    }
    case 'behind':
      return voidWrites(turn);
    case 'lost':
      return giveUp(turn, dispatched);
    default:
      return turn;
  }
}

const withoutWaits = (turn: Turn, calls: { callId: string }[]) =>
  removeWaits(
    turn,
    turn.conversation.waits.filter((wait) => calls.some(({ callId }) => callId === wait.callId)),
  );

/** The journal may have lost that a write was sent, and the user would be asked again. A lost job would never end. */
function voidWrites(turn: Turn, spared: string[] = []): Turn {
  const writes = turn.conversation.waits.filter(
    (wait) => (wait.effect === 'write' || isJob(wait)) && !spared.includes(wait.callId),
  );
  return closeWaits(turn, writes, 'skipped', 'voided');
}

function giveUp(turn: Turn, writes: Call[], spared?: string[]): Turn {
  return { ...voidWrites(closeCalls(withoutWaits(turn, writes), writes, { status: 'unknown' }), spared), lost: true };
}
