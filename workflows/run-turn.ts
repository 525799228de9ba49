// One signal, from its admission to its commit or its refusal.
import { log } from '@temporalio/workflow';
import type { Call, Conversation } from '../protocol/conversation.js';
import type { Refusal } from '../protocol/refusal.js';
import type { Admission, Item } from '../protocol/steps.js';
import { newTurn, type Turn } from './gate/index.js';
import { closeCall, removeWaits } from './gate/waits.js';
import { isOvertaken, refTo, runStep, unlessFailed, withoutText } from './steps.js';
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
    const request = { conversation: withoutText(known), item, again: begun && true } as const;
    const admission = await runStep('admit', { ref: refTo(known, item.id), request, summary: `Admit ${item.name}` });
    const conversation = catchUp(known, admission);
    live.conversation = conversation;
    const { admitted } = admission;
    if (!admitted || !conversation.limits) return;
    loop = new TurnLoop(
      live,
      withoutStale(newTurn({ conversation, limits: conversation.limits, item, admitted }), begun),
    );
    await loop.run();
  } catch (error) {
    live.conversation = known;
    // After a crash the store can hold a commit that history does not. Admission then finds it, and loads its state.
    if (isOvertaken(error)) return runTurn(live, item, loop?.begun ?? begun);
    log.error('A turn failed', { error });
    await refuse(live, [item.id], UNHANDLED);
  }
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

function catchUp(known: Conversation, { load, storeId, limits }: Admission): Conversation {
  const conversation = load ?? known;
  return { ...conversation, storeId: storeId ?? conversation.storeId, limits: limits ?? conversation.limits };
}
