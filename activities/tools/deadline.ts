import { Failure } from './failure.js';

/** Rejects when the time is up or `cancel` fires, whether or not `work` heeds its signal. */
export async function withDeadline<Value>(
  { timeout, cancel }: { timeout: number; cancel?: AbortSignal },
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const controller = new AbortController();
  const { signal } = controller;
  const stop = (kind: 'timeout' | 'unavailable', detail: string) =>
    controller.abort(new Failure(kind, detail, { mayHaveActed: true, transient: true }));
  const onCancel = () => stop('unavailable', 'The call was cancelled.');
  if (cancel?.aborted) onCancel();
  signal.throwIfAborted();

  const timer = setTimeout(stop, timeout, 'timeout', `There was no answer within ${timeout} ms.`);
  cancel?.addEventListener('abort', onCancel);
  try {
    return await new Promise<Value>((resolve, reject) => {
      // Work that heeds the signal gets to end first, since it knows better whether it had sent anything.
      signal.addEventListener('abort', () => setImmediate(reject, signal.reason));
      work(signal).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    cancel?.removeEventListener('abort', onCancel);
  }
}
