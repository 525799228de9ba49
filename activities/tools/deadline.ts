import { within } from '../../support/within.js';
import { Failure } from './failure.js';

const CUT_SHORT = { mayHaveActed: true, transient: true };

/** Rejects with a `Failure` when the time is up or `cancel` fires. */
export function withDeadline<Value>(
  { timeout, cancel }: { timeout: number; cancel?: AbortSignal },
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const reason = (why: 'timeout' | 'cancel') =>
    why === 'timeout'
      ? new Failure('timeout', `There was no answer within ${timeout} ms.`, CUT_SHORT)
      : new Failure('unavailable', 'The call was cancelled.', CUT_SHORT);
  return within({ timeout, cancel, reason }, work);
}
