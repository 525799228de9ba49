// Spares an API that is down. It counts within one worker.

import type { Fault } from '../../protocol/tool.js';
import { Failure } from './failure.js';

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
