import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 50;

/** For long work to await between its pieces. Now and then it lets timers run, which renew claims and send heartbeats. */
export function createYielder(): () => Promise<void> | undefined {
  let due = performance.now() + SLICE_MS;
  return () => {
    if (performance.now() < due) return undefined;
    return setImmediate().then(() => {
      due = performance.now() + SLICE_MS;
    });
  };
}
