import { UsageError } from '../support/errors.js';
import { retry } from '../support/try-again.js';
import { UnavailableError } from './errors.js';

/** How long Temporal or the store may take before the caller is told that it is down. */
export const PATIENCE_MS = 5000;
const RETRY_MS = 250;

/** Runs a repeatable store operation, riding out a dropped connection. Throws `UnavailableError` within seconds. */
export function reachStore<T>(operation: () => Promise<T>): Promise<T> {
  let cause: unknown;
  let isLate = false;
  const goesOn = (error: unknown) => {
    cause = error;
    return !isLate && !(error instanceof UsageError);
  };
  // A timer ends the wait, since an attempt may hang.
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      isLate = true;
      reject(new UnavailableError('The store does not answer. Check that its database is running.', { cause }));
    }, PATIENCE_MS);
    retry(operation, { goesOn, maxPauseMs: RETRY_MS })
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
