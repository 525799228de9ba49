/** Node fires a longer timer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Limits {
  /** In milliseconds. */
  timeout: number;
  cancel?: AbortSignal;
  /** Makes the error to reject with, which is also the reason of `work`'s signal. */
  reason(why: 'timeout' | 'cancel'): unknown;
}

/** Rejects when the time is up or `cancel` fires, whether or not `work` heeds its signal. */
export async function within<Value>(
  { timeout, cancel, reason }: Limits,
  work: (signal: AbortSignal) => Value | Promise<Value>,
): Promise<Value> {
  if (cancel?.aborted) throw reason('cancel');
  const controller = new AbortController();
  const { signal } = controller;
  const onCancel = () => controller.abort(reason('cancel'));
  const timer = setTimeout(() => controller.abort(reason('timeout')), timeout);
  cancel?.addEventListener('abort', onCancel);
  try {
    return await new Promise<Value>((resolve, reject) => {
      // Work that heeds the signal gets to end first, since it knows better whether it had sent anything.
      signal.addEventListener('abort', () => setImmediate(reject, signal.reason));
      Promise.resolve(work(signal)).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    cancel?.removeEventListener('abort', onCancel);
  }
}
