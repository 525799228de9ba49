// One signal, from its admission to its commit or its refusal.
import { log, workflowInfo } from '@temporalio/workflow';
import type { Call, Conversation } from '../protocol/conversation.js';
import type { Refusal } from '../protocol/refusal.js';
import type { Admission, AdmitRequest, Item } from '../protocol/steps.js';
import { newTurn, type Turn } from './gate/index.js';
import { closeCall, removeWaits } from './gate/waits.js';
import { catchUp, hasSlowModel, withoutText } from './plan.js';
import { isOvertaken, refTo, runAdmit, runStep, unlessFailed } from './steps.js';
import { type Live, TurnLoop } from './turn-loop.js';

const UNHANDLED: Refusal = {
  code: 'malformed',
  detail: "Errand failed on this signal. The worker's log has the cause.",
};

/** `begun` is given if the turn has begun before: the writes that it set off then. */
export async function runTurn(live: Live, item: Item, begun?: Call[]): Promise<void> {
  const known = live.conversation;
  let loop: TurnLoop | undefined;
  try {
    const admission = await admit(live, item, begun && { wrote: begun.length > 0 });
    const conversation = catchUp(known, admission);
    const { admitted, untold } = admission;
    // A terminated run has sent a waiting write. Only a turn that loads the wait asks the journal about it.
    if (untold && known.turn === 0 && item.name !== 'expire') return await runTurn(live, expiry(conversation));
    live.conversation = conversation;
    if (!admitted || !conversation.limits) return;
    loop = new TurnLoop(
      live,
      withoutStale(newTurn({ conversation, limits: conversation.limits, item, admitted }), begun),
      admission.ahead,
    );
    await loop.run();
  } catch (error) {
    live.conversation = known;
    // After a crash the store can hold a commit that history does not. Admission then finds it, and loads its state.
    if (isOvertaken(error)) return runTurn(live, item, begun?.length ? begun : (loop?.begun ?? begun));
    log.error('A turn failed', { error });
    await refuse(live, [item.id], UNHANDLED);
  }
}

async function admit({ conversation, inbox }: Live, item: Item, again?: AdmitRequest['again']): Promise<Admission> {
  const step = (summary: string, runAhead?: true) => {
    const request = { conversation: withoutText(conversation), item, again, runAhead };
    const regular = runAhead && hasSlowModel(conversation) && !conversation.withHuman;
    return runAdmit({ ref: refTo(conversation, item.id), request, summary, regular });
  };
  if (item.name === 'message' && !again && inbox.steering().length === 0) {
    try {
      return await inbox.untilCancelled(() => step('Admit the message, and begin on it', true));
    } catch (error) {
      if (!item.cancelled) throw error;
    }
  }
  return step(`Admit ${item.name}`);
}

/** What begins a turn that no signal asked for. */
export function expiry({ turn }: Conversation): Item {
  return { id: `expire-${workflowInfo().runId}-${turn}`, name: 'expire', payload: {}, receivedAt: Date.now() };
}

/** Tells the senders of signals that they get no turn. */
export async function refuse({ conversation }: Live, messageIds: string[], refusal: Refusal): Promise<void> {
  const options = {
    ref: refTo(conversation, ''),
    request: { messageIds, refusal },
    summary: `Refuse: ${refusal.code}`,
  };
  // A regular activity starts only once history has the refusal, so no rerun can accept the signal after all.
  await unlessFailed(runStep('refuse', { ...options, regular: true }));
}

/** Ends the waits for writes that have gone out, which a restored store or a terminated run has left standing. */
function withoutStale(turn: Turn, begun: Call[] = []): Turn {
  const { verdict, settled, sent } = turn.admitted;
  const lost = verdict === 'lost' ? begun.filter(({ callId }) => !sent?.includes(callId)) : [];
  const stale = [settled?.callId, ...lost.map(({ callId }) => callId)];
  const waits = turn.conversation.waits.filter(({ callId }) => stale.includes(callId));
  return lost.reduce((next, call) => closeCall(next, call, { status: 'unknown' }), removeWaits(turn, waits));
}
