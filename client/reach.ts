import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../support/errors.js';
import { UnavailableError } from './errors.js';

/** How long Temporal or the store may take before the caller is told that it is down. */
export const PATIENCE_MS = 5000;
const RETRY_MS = 250;

/** Runs a repeatable store operation, riding out a dropped connection. Throws `UnavailableError` within seconds. */
export function reachStore<T>(operation: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    let cause: unknown;
    let late = false;
    const timer = setTimeout(() => {
      late = true;
      reject(new UnavailableError('The store does not answer. Check that its database is running.', { cause }));
    }, PATIENCE_MS);

    async function persist() {
      while (!late) {
        try {
          return resolve(await operation());
        } catch (error) {
          if (error instanceof UsageError) return reject(error);
          cause = error;
          await sleep(RETRY_MS);
        }
      }
    }
    persist().finally(() => clearTimeout(timer));
  });
}
