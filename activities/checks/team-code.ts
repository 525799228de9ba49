// Running what a team supplied, which may hang, or throw errors that quote a user.
import { within } from '../../support/within.js';

/** A failure that Errand worded itself, so its message is safe to log. */
export class CheckFailure extends Error {}

/** Gives up on `work` at the timeout or when `outer` aborts, whether or not `work` heeds its signal. */
export function runWithin<Result>(timeout: number, outer: AbortSignal, work: (signal: AbortSignal) => Result) {
  const reason = (why: 'timeout' | 'cancel') =>
    why === 'timeout' ? new CheckFailure(`no answer within ${timeout} ms`) : outer.reason;
  return within({ timeout, cancel: outer, reason }, work);
}

/** What the log may say of an error: its kind and where it arose, but no message that might hold a user's text. */
export function causeOf(error: unknown): string {
  if (error instanceof CheckFailure) return error.message;
  if (!(error instanceof Error)) return 'threw something other than an Error';
  const { status, code, cause } = error as { status?: number; code?: string; cause?: { code?: string } };
  const frame = error.stack?.replace(error.message, '').match(/^\s+(at .+)$/m)?.[1];
  return [error.name, status ?? code ?? cause?.code, frame].filter(Boolean).join(' ');
}
