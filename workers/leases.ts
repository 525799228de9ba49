// The loop of a worker that takes rows from the store when they are due. It sleeps until the store wakes it or one is.
import { LONGEST_TIMER_MS } from '../support/within.js';

/** How long the loop sleeps after the store has failed. */
const STORE_RETRY_MS = 1000;

interface Leasing<Row> {
  /** How many rows this worker holds at most. */
  atOnce: number;
  watch(wake: () => void): () => void;
  /** Milliseconds until a row is due, at most 0 if one is. */
  nextDue(): Promise<number | undefined>;
  take(limit: number): Promise<Row[]>;
  handle(row: Row): Promise<void>;
  warn(error: unknown): void;
  signal: AbortSignal;
}

/** Runs until `signal` aborts, and then lets the rows in hand finish. */
export async function serveDue<Row>({ atOnce, watch, nextDue, take, handle, warn, signal }: Leasing<Row>) {
  const underWay = new Set<Promise<void>>();
  let wake = () => {};
  const unwatch = watch(() => wake());
  signal.addEventListener('abort', () => wake());

  /** Gives the milliseconds until it is worth calling again, unless only a wake can make it so. */
  async function startDue(): Promise<number | undefined> {
    if (underWay.size >= atOnce) return undefined;
    const wait = await nextDue();
    if (wait === undefined || wait > 0) return wait;
    for (const row of await take(atOnce - underWay.size)) {
      const attempt = handle(row)
        .catch(warn)
        .then(() => {
          underWay.delete(attempt);
          wake();
        });
      underWay.add(attempt);
    }
    return 0;
  }

  while (!signal.aborted) {
    // Armed before looking, so that a wake in between is not missed.
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const wait = await startDue().catch((error: unknown) => {
      warn(error);
      return STORE_RETRY_MS;
    });
    // Node fires at once a timer of more than 2^31 ms, which is under 25 days.
    const timer = wait === undefined ? undefined : setTimeout(wake, Math.min(Math.max(0, wait), LONGEST_TIMER_MS));
    await woken;
    clearTimeout(timer);
  }
  unwatch();
  await Promise.all(underWay);
}
