import { ApplicationFailure } from '@temporalio/common';

/** A transient failure, which Temporal retries. Operators see its message: keep users' text and credentials out. */
export class TryAgain extends ApplicationFailure {
  constructor(message: string, delayMs?: number) {
    super(message, 'TryAgain', false, delayMs === undefined ? [] : [delayMs], undefined, delayMs);
  }
}
