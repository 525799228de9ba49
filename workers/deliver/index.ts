// The work that a worker does outside any turn: pushing replies to channels, and pruning the store.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Services } from '../../activities/services.js';
import { configsOf } from '../../protocol/config/assistants.js';
import { messageOf } from '../../support/errors.js';
import { log } from '../../support/log.js';

const MINUTE_MS = 60_000;
const HOUR_MS = 3_600_000;

type Backends = Pick<Services, 'config' | 'store'>;

export function startDelivery({ config, store }: Backends): { stop(): Promise<void> } {
  const stopping = new AbortController();
  const { signal } = stopping;
  const loops = configsOf(config).flatMap(({ assistant, channels, attention }) =>
    Object.entries(channels).map(async ([name, channel]) => {
      const { serveChannel } = await import('./channel.js');
      await serveChannel({
        name,
        channel,
        alertTo: attention?.channel,
        outbox: store.scopedTo(assistant).outbox,
        signal,
      });
    }),
  );
  // Each loop listens, and Node takes more than ten listeners for a leak.
  setMaxListeners(0, signal);
  loops.push(keepPruning({ config, store }, signal));

  return {
    /** Lets the pushes that are under way finish. */
    async stop() {
      stopping.abort();
      await Promise.all(loops);
    },
  };
}

/** Each hour, or sooner where `retention` is shorter or private values must be erased on time. */
async function keepPruning({ config, store }: Backends, signal: AbortSignal): Promise<void> {
  const { retention } = config;
  const forValues = configsOf(config).flatMap((own) => (own.private ? Math.min(own.limits.taskTtl, MINUTE_MS) : []));
  const interval = Math.max(1000, Math.min(HOUR_MS, retention ?? HOUR_MS, ...forValues));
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
