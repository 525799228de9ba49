// A claimed write has a lease, by which others tell a worker that waits for a slow API from one that has died.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallRecord, CallWithBody, Store } from '../../store/store.js';

const RENEW_MS = 1000;
const RECHECK_MS = 250;

export const LOST = {
  status: 'unknown',
  fault: 'unavailable',
  body: 'The worker that sent it was lost before it had an answer.',
} as const;

export function holdLease(store: Store, callId: string) {
  let renewal: NodeJS.Timeout | undefined;
  return {
    start() {
      renewal = setInterval(() => store.calls.renew(callId).catch(() => {}), RENEW_MS);
    },
    stop: () => clearInterval(renewal),
  };
}

/** The journal's entry, once no live worker is sending it. */
export async function afterClaimer(store: Store, callId: string): Promise<CallWithBody | undefined> {
  for (;;) {
    const entry = await store.calls.get(callId);
    if (entry?.status !== 'sending') return entry;
    await sleep(RECHECK_MS);
  }
}

/** An identical write that nobody has settled, and the words in which the model is told of it. */
export async function unsettledTwin(
  store: Store,
  call: Pick<CallRecord, 'conversationId' | 'signature'> & { callId?: string },
) {
  const twin = await store.calls.unsettled(call.conversationId, call.signature);
  if (!twin || twin.callId === call.callId) return undefined;
  return `The same call was made before (${twin.callId}), and whether it took effect is unknown until an operator settles it.`;
}
