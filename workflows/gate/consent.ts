// Yes and no, whether by a decision or in a word.
import type { Wait } from '../../protocol/conversation.js';
import type { Decision } from '../../protocol/signals.js';
import type { Proposed } from '../../protocol/steps.js';
import { conclude, concludeDropped, execute, propose } from './conclude.js';
import { setTasks } from './tasks.js';
import { change, messageOf, type Transition, type Turn } from './turn.js';
import { closeCall, closeWaits, forUser, release, removeWaits } from './waits.js';

const MAX_REMEMBERED = 50;
/** An unstamped "yes" that comes sooner than this after a reply was probably sent before it. */
const EARLY_MS = 1000;

export function onDecision(turn: Turn, wait: Wait, { decision, args, reason, remember }: Decision): Transition {
  if (decision === 'deny') {
    // A reason is something for the model to act on. A bare no needs only an acknowledgement.
    if (reason && !turn.conversation.withHuman) return propose(closeWaits(turn, [wait], 'denied'));
    return conclude(deny(turn, [wait]), []);
  }
  const { tool, fingerprint } = wait;
  const others = turn.conversation.remembered.filter((entry) => entry.tool !== tool);
  const next =
    remember && fingerprint && wait.waitingFor === 'user'
      ? change(turn, { remembered: [...others, { tool, fingerprint }].slice(-MAX_REMEMBERED) })
      : turn;
  // Edited arguments come back as a proposal, and pass the gate like any other.
  return args ? propose(next) : approve(next, [wait]);
}

/** Gives nothing if the yes or no is better read as a parameter's value. */
export function onPlainAnswer(turn: Turn, { answer, calls }: Proposed): Transition | undefined {
  const { conversation } = turn;
  if (answer === 'drop') {
    const denied = deny(turn, forUser(conversation));
    return conversation.tasks.length > 0 ? concludeDropped(setTasks(denied, [])) : conclude(denied, []);
  }
  if (conversation.awaitingContinuation) {
    if (answer === 'no') return concludeDropped(setTasks(turn, []));
    return conclude({ ...turn, touchedTasks: true, progress: true }, []);
  }
  const shown = forUser(conversation).filter(({ callId }) => conversation.shown?.callIds.includes(callId));
  if (shown.length === 0 && calls?.length) return undefined;
  const aside = { ...turn, touchedWaits: true, digressed: true };
  if (shown.length > 0 && answer === 'no') return conclude(deny(aside, shown), []);
  if (shown.length > 0 && followsConfirmation(turn)) return approve(aside, shown);
  // Early or stale: show it again.
  return conclude(aside, []);
}

/** Whether this turn's message was sent after the latest confirmation, so that it can be an answer to it. */
function followsConfirmation(turn: Turn): boolean {
  const { shown } = turn.conversation;
  if (!shown) return false;
  const stamp = messageOf(turn)?.stamp;
  return stamp ? stamp.after >= shown.turn : !turn.item.queued && turn.item.receivedAt - shown.at >= EARLY_MS;
}

const deny = (turn: Turn, waits: Wait[]) => ({ ...closeWaits(turn, waits, 'denied', 'denied'), touchedWaits: true });

function approve(turn: Turn, waits: Wait[]): Transition {
  const outdated = waits.filter(({ callId }) => turn.admitted.outdated?.includes(callId));
  const voided = outdated.reduce(
    (next, wait) => closeCall(next, wait, { status: 'skipped', fault: 'changed' }),
    removeWaits(turn, waits),
  );
  const [next, calls] = release(
    voided,
    waits.filter((wait) => !outdated.includes(wait)),
  );
  return calls.length > 0 ? execute(next, calls) : conclude(next, outdated.length > 0 ? [{ say: 'outcomes' }] : []);
}
