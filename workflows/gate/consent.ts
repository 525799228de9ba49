// Yes and no, whether by a decision or in words.
import { agreedWith, type Call, type Wait } from '../../protocol/call.js';
import { forUser } from '../../protocol/conversation.js';
import type { Decision } from '../../protocol/signals.js';
import type { Proposed } from '../../protocol/steps.js';
import { conclude, concludeDropped, propose } from './conclude.js';
import { dispatch } from './dispatch.js';
import { setTasks } from './tasks.js';
import { change, messageOf, type Transition, type Turn } from './turn.js';
import { callIn, closeWaits, removeWaits } from './waits.js';

const MAX_REMEMBERED = 50;

export function onDecision(turn: Turn, wait: Wait, { decision, args, reason, remember }: Decision): Transition {
  if (decision === 'deny') {
    // A reason is something for the model to act on. A bare no needs only an acknowledgement.
    const hasReason = Boolean(turn.admitted.text ?? reason);
    if (hasReason && !turn.conversation.withHuman) return propose(closeWaits(turn, [wait], 'denied'));
    return conclude(deny(turn, [wait]), []);
  }
  const { tool, fingerprint } = wait;
  const others = turn.conversation.remembered.filter((entry) => entry.tool !== tool);
  const next =
    remember && fingerprint && wait.waitingFor === 'user'
      ? change(turn, { remembered: [...others, { tool, fingerprint }].slice(-MAX_REMEMBERED) })
      : turn;
  // Edited arguments come back as a proposal, and pass the gate like any other.
  return args ? propose(next) : dispatch(...approve(next, [wait]));
}

/** Gives nothing if the yes or no is better read as a parameter's value. */
export function onPlainAnswer(turn: Turn, { answer, calls }: Proposed): Transition | undefined {
  const { conversation, admitted } = turn;
  if (answer === 'drop') {
    const denied = deny(turn, forUser(conversation));
    return conversation.tasks.length > 0 ? concludeDropped(setTasks(denied, [])) : conclude(denied, []);
  }
  if (conversation.awaitingContinuation) {
    if (answer === 'no') return concludeDropped(setTasks(turn, []));
    return conclude({ ...turn, touchedTasks: true, progress: true }, []);
  }
  const shown = shownIn(turn);
  if (shown.length === 0 && calls?.length) return undefined;
  const aside = { ...turn, touchedWaits: true, digressed: true };
  // A "no" that may have come early is still safe to act on, unless its sender says that it meant another reply.
  const meansAnother = admitted.early && messageOf(turn)?.seen !== undefined;
  if (shown.length > 0 && answer === 'no' && !meansAnother) return conclude(deny(aside, shown), []);
  if (shown.length > 0 && !admitted.early) return dispatch(...approve(aside, shown));
  // It answers no confirmation that its sender has seen, so the confirmation is shown again.
  return conclude(aside, []);
}

/**
 * Agreement among other words needs two readers: code has found it, and the model's first step repeats the call. A call
 * that is repeated without one shown before it waits on, so that the order holds.
 */
export function approveRepeated(turn: Turn, { agrees, calls = [] }: Proposed): [Turn, Call[]] {
  if (!agrees || turn.step > 1 || turn.admitted.early) return [turn, []];
  const shown = shownIn(turn);
  const firstLeft = shown.findIndex(
    (wait) => !calls.some(({ callId, repeats }) => repeats === 'whole' && callId === wait.callId),
  );
  const approved = firstLeft < 0 ? shown : shown.slice(0, firstLeft);
  if (approved.length === 0) return [turn, []];
  // The rest of the message wants an answer, which no template gives.
  return approve({ ...turn, touchedWaits: true, digressed: true, needsModel: true }, approved);
}

/** The calls that the latest reply showed, which are all that a message can approve. */
const shownIn = ({ conversation }: Turn) =>
  forUser(conversation).filter(({ callId }) => conversation.shown?.callIds.includes(callId));

const deny = (turn: Turn, waits: Wait[]) => ({ ...closeWaits(turn, waits, 'denied', 'denied'), touchedWaits: true });

const approve = (turn: Turn, waits: Wait[]): [Turn, Call[]] => [
  removeWaits(turn, waits),
  waits.map((wait) => ({ ...callIn(wait), agreed: agreedWith(wait) })),
];
