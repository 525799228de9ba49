// Says why a request to Temporal failed, and what to do about it.
import type { ConnectionOptions, GrpcRetryOptions } from '@temporalio/client';
import { RefusedError, UnavailableError } from './errors.js';
import type { TemporalSettings } from './temporal.js';

type Reason = 'namespace' | 'key' | 'permission' | 'tooLarge' | 'limit' | 'tls' | 'silent' | 'other';

interface Status {
  code: number;
  details: string;
}

// gRPC's status codes. They are not imported, because a client that only reads the store never loads gRPC.
const DEADLINE_EXCEEDED = 4;
const PERMISSION_DENIED = 7;
const RESOURCE_EXHAUSTED = 8;
const UNAVAILABLE = 14;
const UNAUTHENTICATED = 16;

/** Neither has a code of its own: gRPC's size limit shares one with rate limits, and a failed handshake with an outage. */
const TOO_LARGE = /larger than max|(blob data|memo) size exceeds limit/i;
const TLS_FAILURE = /certificate|SSL routines|SSL alert/i;

/** Time left for a request's last attempt to be answered. */
const LAST_ATTEMPT_MS = 300;

/** The error to show for what a call of Temporal's client threw. */
export function temporalError(cause: unknown, { address, namespace }: TemporalSettings): Error {
  const said = statusOf(cause)?.details.trim();
  const quote = said ? ` (${said})` : '';
  const temporal = `Temporal at ${address}`;
  const reason = reasonOf(cause);
  if (reason === 'tooLarge') {
    return new RefusedError({ code: 'too_large', detail: `The request is too large for ${temporal}${quote}.` });
  }
  const messages = {
    namespace: `${temporal} has no namespace "${namespace}". Create it, or correct TEMPORAL_NAMESPACE.`,
    key: `${temporal} does not accept the credentials${quote}. Check TEMPORAL_API_KEY.`,
    permission: `${temporal} denies permission in namespace "${namespace}"${quote}. Check TEMPORAL_NAMESPACE, and that the API key or certificate is valid and may write there.`,
    limit: `${temporal} is over a rate limit or quota of namespace "${namespace}"${quote}. Try again later, or raise the limit.`,
    tls: `The TLS handshake with ${temporal} failed${quote}. Check the TEMPORAL_TLS settings.`,
    silent: `Cannot reach ${temporal}. Check that it is running, and the TEMPORAL_ settings.`,
    other: `A request to ${temporal} failed${quote || ` (${cause})`}.`,
  };
  return new UnavailableError(messages[reason], { cause });
}

/** Temporal did not answer at all, so other requests would fare no better. */
export const isOutage = (cause: unknown) => reasonOf(cause) === 'silent';

function reasonOf(cause: unknown): Reason {
  if (cause instanceof Error && cause.name === 'NamespaceNotFoundError') return 'namespace';
  const status = statusOf(cause);
  if (!status) return 'other';
  if (TOO_LARGE.test(status.details)) return 'tooLarge';
  if (/^namespace .* not found/i.test(status.details)) return 'namespace';
  if (status.code === UNAUTHENTICATED) return 'key';
  if (status.code === PERMISSION_DENIED) return 'permission';
  if (status.code === RESOURCE_EXHAUSTED) return 'limit';
  if (TLS_FAILURE.test(status.details)) return 'tls';
  return status.code === UNAVAILABLE || status.code === DEADLINE_EXCEEDED ? 'silent' : 'other';
}

/** The SDK wraps gRPC's error in its own. */
export function statusOf(error: unknown): Status | undefined {
  if (typeof error !== 'object' || error === null) return undefined;
  const { code, details, cause } = error as Partial<Status> & { cause?: unknown };
  return typeof code === 'number' && typeof details === 'string' ? { code, details } : statusOf(cause);
}

/**
 * The SDK's retries, but ending before a request's deadline. Its own run past it, so that a rate limit or a bad
 * certificate would be reported as "deadline exceeded".
 */
export async function retriesWithinDeadline(): Promise<ConnectionOptions['interceptors']> {
  const { defaultGrpcRetryOptions, makeGrpcRetryInterceptor } = await import('@temporalio/client');
  const usual = defaultGrpcRetryOptions();
  return [
    (options, nextCall) => {
      const timeLeft = () => Number(options.deadline ?? Infinity) - LAST_ATTEMPT_MS - Date.now();
      const retries: GrpcRetryOptions = {
        delayFunction: (attempt, status) => Math.min(usual.delayFunction(attempt, status), timeLeft()),
        retryableDecider: (attempt, status) =>
          timeLeft() > 0 && reasonOf(status) !== 'tooLarge' && usual.retryableDecider(attempt, status),
      };
      return makeGrpcRetryInterceptor(retries)(options, nextCall);
    },
  ];
}
