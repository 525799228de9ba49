// A run that was terminated can claim a waiting write after the next run has looked. The journal has the last word.

import type { ClosedCall, Draft, Part } from '../../../protocol/draft.js';
import type { Store } from '../../../store/store.js';
import { afterClaimer } from '../../calls/write.js';

/** Corrects a draft that says of a write that it was not sent, if it was. */
export async function withTrueWrites(store: Store, draft: Draft): Promise<Draft> {
  const sent = new Map<string, ClosedCall>();
  for (const { superseded, ...call } of draft.closed) {
    if (call.effect !== 'write' || call.status === 'unknown') continue;
    const { status, fault } = (await afterClaimer(store, call.callId)) ?? {};
    if (status === 'ok' || status === 'failed' || status === 'unknown')
      sent.set(call.callId, { ...call, status, fault });
  }
  if (sent.size === 0) return draft;

  const stands = (part: Part) =>
    part.say === 'call'
      ? !sent.has(part.call.callId)
      : part.say !== 'text' && part.say !== 'intro' && part.say !== 'outcomes';
  const closed = draft.closed.map((call) => sent.get(call.callId) ?? call);
  return { ...draft, closed, parts: [{ say: 'outcomes' }, ...draft.parts.filter(stands)] };
}
