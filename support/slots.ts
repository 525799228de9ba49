/** Waits for a free place, and gives the function that frees it again. */
export type TakeSlot = (signal?: AbortSignal) => Promise<() => void>;

export function createSlots(free = Number.POSITIVE_INFINITY): TakeSlot {
  let waiting: ((release: () => void) => void)[] = [];
  function release() {
    const next = waiting.shift();
    if (next) next(release);
    else free++;
  }
  const taken = Promise.resolve(release);
  return (signal) => {
    if (free > 0) {
      free--;
      return taken;
    }
    return new Promise((resolve, reject) => {
      waiting.push(resolve);
      signal?.addEventListener('abort', () => {
        waiting = waiting.filter((other) => other !== resolve);
        reject(signal.reason);
      });
    });
  };
}

/** Holds a place for as long as `work` runs. Places are given in the order asked. */
export async function withSlot<Result>(takeSlot: TakeSlot, work: () => Promise<Result>): Promise<Result> {
  const release = await takeSlot();
  try {
    return await work();
  } finally {
    release();
  }
}
