import { setTimeout as sleep } from 'node:timers/promises';
import type { Endpoint } from '../../protocol/config/model.js';
import { ModelFailure } from './failure.js';

/** Rather than keep a user waiting longer than this for one model, Errand asks the next. */
export const LONGEST_WAIT_MS = 10_000;
/** After a quiet spell, this much time's worth of requests may go at once. */
const BURST_MS = 10_000;

const nextSlots = new WeakMap<Endpoint, number>();

/** Waits until the endpoint's `requestsPerMinute` allows another request. */
export async function awaitSlot(endpoint: Endpoint, signal: AbortSignal): Promise<void> {
  if (!endpoint.requestsPerMinute) return;
  const now = Date.now();
  const interval = 60_000 / endpoint.requestsPerMinute;
  const slot = Math.max(nextSlots.get(endpoint) ?? 0, now - BURST_MS);
  if (slot - now > LONGEST_WAIT_MS) throw new ModelFailure('rejected', 'requestsPerMinute is used up');
  nextSlots.set(endpoint, slot + interval);
  if (slot > now) await sleep(slot - now, undefined, { signal }).catch(() => signal.throwIfAborted());
}
