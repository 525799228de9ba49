/** Waits for a free place, and gives the function that frees it again. */
export type TakeSlot = (signal?: AbortSignal) => Promise<() => void>;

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
        signal?.addEventListener('abort', () => {
          waiting.delete(resolve);
          reject(signal.reason);
        });
      });
    }
    return release;
  };
}
