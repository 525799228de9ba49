// A run that was terminated can claim a waiting write after the next run has looked. The journal has the last word.

import type { ClosedCall, Draft, Part } from '../../../protocol/draft.js';
import type { Store } from '../../../store/store.js';
import { afterClaimer } from '../../calls/write.js';

/** Corrects a draft that says of a write that it was not sent, if it was. */
export async function withTrueWrites(store: Store, draft: Draft): Promise<Draft> {
  const sent = new Map<string, ClosedCall>();
  const running = new Map<string, ClosedCall>();
  for (const { superseded, ...call } of draft.closed) {
    if (call.effect !== 'write' || call.status === 'unknown') continue;
    const { status, fault } = (await afterClaimer(store, call.callId)) ?? {};
    if (status === 'ok' || status === 'failed' || status === 'unknown')
      sent.set(call.callId, { ...call, status, fault });
    // A job goes on, and the signal of its end brings it back into the state.
    if (status === 'running' && (await store.jobs.get(call.callId))) running.set(call.callId, call);
  }
  if (sent.size + running.size === 0) return draft;

  const stands = (part: Part) =>
    part.say === 'call'
      ? !sent.has(part.call.callId) && !running.has(part.call.callId)
      : part.say !== 'text' && part.say !== 'intro' && part.say !== 'outcomes';
  const closed = draft.closed.filter(({ callId }) => !running.has(callId)).map((call) => sent.get(call.callId) ?? call);
  const accepted = [...running.values()].map((call): Part => ({ say: 'call', phrase: 'accepted', call }));
  return { ...draft, closed, parts: [{ say: 'outcomes' }, ...accepted, ...draft.parts.filter(stands)] };
}
