import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../../store/store.js';
import { messageOf } from '../../support/errors.js';
import { log } from '../../support/log.js';

const MINUTE_MS = 60_000;
const HOUR_MS = 3_600_000;

export async function keepPruning({
  store,
  retention,
  privateTtls = [],
  signal,
}: {
  store: Store;
  retention?: number;
  /** How long private values are kept, for each assistant that has any. */
  privateTtls?: number[];
  signal: AbortSignal;
}): Promise<void> {
  const wanted = [HOUR_MS, retention ?? HOUR_MS, ...privateTtls.map((ttl) => Math.min(ttl, MINUTE_MS))];
  const interval = Math.max(1000, Math.min(...wanted));
  while (!signal.aborted) {
    try {
      const erased = await store.prune({ now: Date.now(), retention, signal });
      if (erased > 0) log.info({ conversations: erased }, 'Erased conversations past their retention');
    } catch (error) {
      log.warn({ error: messageOf(error) }, 'Could not prune the store');
    }
    await sleep(interval, undefined, { signal, ref: false }).catch(() => {});
  }
}
