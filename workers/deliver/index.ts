// The work that a worker does outside any turn: pushing replies to channels, and pruning the store.
import type { Services } from '../../activities/services.js';
import { keepPruning } from './prune.js';

export function startDelivery({ config, store }: Pick<Services, 'config' | 'store'>): { stop(): Promise<void> } {
  const stopping = new AbortController();
  const { signal } = stopping;
  const loops = Object.entries(config.channels).map(async ([name, channel]) => {
    const { serveChannel } = await import('./channel.js');
    await serveChannel({ name, channel, outbox: store.outbox, signal });
  });
  loops.push(keepPruning({ store, retention: config.retention, signal }));

  return {
    /** Lets the pushes that are under way finish. */
    async stop() {
      stopping.abort();
      await Promise.all(loops);
    },
  };
}
