// The work that a worker does outside any turn: pushing replies to channels, and pruning the store.
import { setMaxListeners } from 'node:events';
import type { Services } from '../../activities/services.js';
import { configsOf } from '../../protocol/config/assistants.js';
import { keepPruning } from './prune.js';

export function startDelivery({ config, store }: Pick<Services, 'config' | 'store'>): { stop(): Promise<void> } {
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
  const privateTtls = configsOf(config).flatMap((own) => (own.private ? own.limits.taskTtl : []));
  loops.push(keepPruning({ store, retention: config.retention, privateTtls, signal }));

  return {
    /** Lets the pushes that are under way finish. */
    async stop() {
      stopping.abort();
      await Promise.all(loops);
    },
  };
}
