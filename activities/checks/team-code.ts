// Running what a team supplied, which may hang, or throw errors that quote a user.

/** A failure that Errand worded itself, so its message is safe to log. */
export class CheckFailure extends Error {}

/** Gives up on `work` at the timeout or when `outer` aborts, whether or not `work` heeds its signal. */
export async function runWithin<Result>(
  timeoutMs: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Result,
): Promise<Awaited<Result>> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const follow = () => controller.abort(outer.reason);
  const timer = setTimeout(() => controller.abort(new CheckFailure(`no answer within ${timeoutMs} ms`)), timeoutMs);
  outer.addEventListener('abort', follow);
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      Promise.resolve(work(signal)).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', follow);
  }
}

/** What the log may say of an error: its kind and where it arose, but no message that might hold a user's text. */
export function causeOf(error: unknown): string {
  if (error instanceof CheckFailure) return error.message;
  if (!(error instanceof Error)) return 'threw something other than an Error';
  const { status, code, cause } = error as { status?: number; code?: string; cause?: { code?: string } };
  const frame = error.stack?.replace(error.message, '').match(/^\s+(at .+)$/m)?.[1];
  return [error.name, status ?? code ?? cause?.code, frame].filter(Boolean).join(' ');
}
