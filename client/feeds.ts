// Follows conversations' events. All readers of one conversation share one watch and, when in step, one read.
import type { StoredEvent } from '../protocol/events.js';
import type { Store } from '../store/store.js';
import { UnavailableError } from './errors.js';
import { reachStore } from './reach.js';

const PAGE = 200;

interface Feed {
  readers: Set<() => void>;
  /** Reads under way that began after the latest wake, by the `seq` that they start after. */
  reads: Map<number, Promise<StoredEvent[]>>;
  unwatch(): void;
}

interface Following {
  after: number;
  progress: boolean;
  signal?: AbortSignal;
}

export type Feeds = ReturnType<typeof createFeeds>;

export function createFeeds(store: Store) {
  const feeds = new Map<string, Feed>();
  let closed = false;

  function wakeAll({ reads, readers }: Feed) {
    reads.clear();
    for (const wake of readers) wake();
  }

  function open(key: string, conversationId: string, progress: boolean): Feed {
    const feed: Feed = {
      readers: new Set(),
      reads: new Map(),
      unwatch: store.events.watch(conversationId, () => wakeAll(feed), { progress }),
    };
    feeds.set(key, feed);
    return feed;
  }

  function read(conversationId: string, { reads }: Feed, after: number): Promise<StoredEvent[]> {
    const reading =
      reads.get(after) ??
      reachStore(() => store.events.read(conversationId, { after, limit: PAGE })).finally(() => reads.delete(after));
    reads.set(after, reading);
    return reading;
  }

  /**
   * Yields the events past `after` at once, then after every change. A change with no event gives an empty batch.
   * Without `progress`, the events of a running turn come only with its end.
   */
  async function* follow(
    conversationId: string,
    { after, progress, signal }: Following,
  ): AsyncGenerator<StoredEvent[]> {
    const key = `${progress} ${conversationId}`;
    const feed = feeds.get(key) ?? open(key, conversationId, progress);
    let changed = true;
    let resume = () => {};
    const wake = () => {
      changed = true;
      resume();
    };
    feed.readers.add(wake);
    signal?.addEventListener('abort', wake);
    try {
      for (let seq = after; ; ) {
        if (!changed) await new Promise<void>((resolve) => (resume = resolve));
        signal?.throwIfAborted();
        if (closed) throw new UnavailableError('The client has been closed.');
        changed = false;
        const events = await read(conversationId, feed, seq);
        seq = events.at(-1)?.seq ?? seq;
        if (events.length >= PAGE) changed = true;
        yield events;
      }
    } finally {
      signal?.removeEventListener('abort', wake);
      feed.readers.delete(wake);
      if (feed.readers.size === 0) {
        feed.unwatch();
        feeds.delete(key);
      }
    }
  }

  function close() {
    closed = true;
    feeds.forEach(wakeAll);
  }

  return { follow, close };
}
