// Two ways to spare an API: fewer calls at once, and none at all while it is down. Both count within one worker.
import { Failure } from './failure.js';
import type { Fault } from './tool.js';

/** Waits for a free place, and gives the function that frees it again. */
export type TakeSlot = (signal: AbortSignal) => Promise<() => void>;

export function createSlots(free = Number.POSITIVE_INFINITY): TakeSlot {
  const waiting = new Set<() => void>();
  function release() {
    const [next] = waiting;
    if (!next) return void free++;
    waiting.delete(next);
    next();
  }
  return async (signal) => {
    if (free > 0) free--;
    else {
      await new Promise<void>((resolve, reject) => {
        waiting.add(resolve);
        signal.addEventListener('abort', () => {
          waiting.delete(resolve);
          reject(signal.reason);
        });
      });
    }
    return release;
  };
}

export interface Breaker {
  /** Throws while the circuit is open. Once in each cooldown it lets one call through, as a probe. */
  admit(): void;
  /** Hears how a call that was sent ended. Any answer short of an outage, a 4xx too, closes the circuit. */
  record(fault: Fault | undefined): void;
}

export function createBreaker({ failures, cooldown }: { failures: number; cooldown: number }): Breaker {
  let inRow = 0;
  let nextProbeAt = 0;
  return {
    admit() {
      if (inRow < failures) return;
      if (Date.now() < nextProbeAt) throw new Failure('unavailable', 'The API keeps failing, so it was not called.');
      nextProbeAt = Date.now() + cooldown;
    },
    record(fault) {
      inRow = fault?.kind === 'unavailable' || fault?.kind === 'timeout' ? inRow + 1 : 0;
      if (inRow >= failures) nextProbeAt = Date.now() + cooldown;
    },
  };
}
