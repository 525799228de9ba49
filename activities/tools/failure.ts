// The ways in which an attempt fails, and what each says about trying again.

import type { FaultKind } from '../../protocol/call.js';
import type { Fault } from '../../protocol/tool.js';
import { messageOf } from '../../support/errors.js';
import { MAX_VALUES } from '../../support/json.js';
import { retryAfterMsOf } from '../../support/retry-after.js';

export const MAX_RESULT_BYTES = 20 * 1024 * 1024;

/** Ends an attempt. Unless it says otherwise, nothing happened and another attempt would go the same way. */
export class Failure extends Error {
  readonly fault: Fault;

  constructor(kind: FaultKind, detail: string, rest: Partial<Fault> = {}) {
    super(detail);
    this.fault = { kind, detail, mayHaveActed: false, transient: false, ...rest };
  }
}

/** Any error that is not a `Failure` counts as the other side being out of reach. */
export function faultOf(error: unknown): Fault {
  if (error instanceof Failure) return error.fault;
  const detail = messageOf(error) || String((error as NodeJS.ErrnoException).code);
  return { kind: 'unavailable', detail, mayHaveActed: true, transient: true };
}

/** The same failure, known to have come before anything was sent. */
export function unsent(error: unknown): Failure {
  const fault = faultOf(error);
  return new Failure(fault.kind, fault.detail, { ...fault, mayHaveActed: false });
}

export const tooLarge = (limit = `20 MB or ${MAX_VALUES.toLocaleString('en')} values`) =>
  new Failure('too_large', `The result is over the limit of ${limit}. Ask for less of it.`, { mayHaveActed: true });

const KINDS: Record<number, FaultKind> = {
  401: 'unauthorized',
  403: 'unauthorized',
  404: 'not_found',
  408: 'timeout',
  409: 'conflict',
  410: 'not_found',
  412: 'conflict',
  429: 'rate_limited',
  504: 'timeout',
};

/** For any status but a 2xx. Only a 4xx says that nothing was done. */
export function httpFailure(httpStatus: number, body: string, retryAfter = ''): Failure {
  const isRefusal = httpStatus >= 400 && httpStatus < 500;
  const kind = KINDS[httpStatus] ?? (isRefusal ? 'invalid' : 'unavailable');
  return new Failure(kind, `HTTP ${httpStatus}${body && `: ${body}`}`, {
    httpStatus,
    mayHaveActed: !isRefusal,
    transient: httpStatus >= 500 || httpStatus === 408 || httpStatus === 429,
    retryAfterMs: retryAfterMsOf(retryAfter),
  });
}
