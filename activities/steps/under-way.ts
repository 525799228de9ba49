// Temporal runs a step again whenever it loses sight of it, as happens under load while the first attempt is alive and
// well. The second attempt then waits for the first, here or on another worker, so that no model call is paid for twice.

import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Turns } from '../../store/store.js';
import { memoized } from '../../support/lazy.js';

const RENEW_MS = 1000;
const RECHECK_MS = 250;

type Alone = <Result>(key: unknown[], leaving: AbortSignal, run: () => Promise<Result>) => Promise<Result>;

/** `key` is equal for all attempts at one step. `leaving` ends the wait for another worker. */
export const oneAttemptAtATime = memoized(create);

function create(turns: Turns): Alone {
  const worker = randomUUID();
  const results = new Map<string, Promise<unknown>>();
  /** Those of `results` that do not wait for another worker. */
  const running = new Set<string>();
  let leased = new Set<string>();
  let renewal: NodeJS.Timeout | undefined;

  /** One write a second covers all steps. If it fails, the worst that follows is a step that runs twice. */
  async function renew(): Promise<void> {
    const had = leased.size;
    leased = new Set(running);
    if (had + leased.size > 0) await turns.lease(worker, [...leased]).catch(() => {});
  }

  function keepRenewing() {
    if (renewal) return;
    renewal = setTimeout(async () => {
      await renew();
      renewal = undefined;
      if (leased.size + running.size > 0) keepRenewing();
    }, RENEW_MS).unref();
  }

  async function lead<Result>(step: string, leaving: AbortSignal, run: () => Promise<Result>) {
    while (await turns.isLeased(worker, step)) {
      leaving.throwIfAborted();
      await sleep(RECHECK_MS);
    }
    running.add(step);
    keepRenewing();
    try {
      return await run().finally(() => running.delete(step));
    } catch (error) {
      // The next attempt need not wait for the lease to lapse.
      if (leased.has(step)) await renew();
      throw error;
    }
  }

  return <Result>(key: unknown[], leaving: AbortSignal, run: () => Promise<Result>) => {
    const step = hash('sha1', JSON.stringify(key)).slice(0, 16);
    const result = results.get(step) ?? lead(step, leaving, run).finally(() => results.delete(step));
    results.set(step, result);
    return result as Promise<Result>;
  };
}
