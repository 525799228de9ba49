// Every failure as an RFC 9457 problem. An adapter whose protocol has its own form of error rewords the same problem.

import { OverloadedError, RefusedError, UnavailableError } from '../client/errors.js';
import { UsageError } from '../support/errors.js';
import { log } from '../support/log.js';
import type { Caller } from './auth/caller.js';
import type { Exchange } from './context.js';
import { overloadRefusals } from './metrics.js';

export const PROBLEMS = {
  malformed: { status: 400, title: 'The request is not valid' },
  unauthorized: { status: 401, title: 'A valid key is needed' },
  operator_only: { status: 403, title: 'The operator key is needed' },
  outside_session: { status: 403, title: 'The session does not cover this' },
  foreign_origin: { status: 403, title: 'The request comes from another site' },
  not_owner: { status: 403, title: 'The conversation belongs to another user' },
  not_theirs: { status: 403, title: 'The decision is for someone else' },
  not_found: { status: 404, title: 'Not found' },
  nothing_waits: { status: 409, title: 'Nothing waits for this' },
  paused: { status: 409, title: 'The tool is paused' },
  too_many: { status: 429, title: 'The conversation has too many timed notices' },
  id_taken: { status: 409, title: 'The id is taken' },
  other_deployment: { status: 409, title: 'The conversation belongs to another deployment' },
  other_assistant: { status: 409, title: 'The conversation belongs to another assistant' },
  assistant_removed: { status: 409, title: "The conversation's assistant has been removed" },
  too_large: { status: 413, title: 'The request is too large' },
  inbox_full: { status: 429, title: 'The inbox is full' },
  rate_limited: { status: 429, title: 'Too many requests' },
  overloaded: { status: 429, title: 'Too many messages are waiting' },
  internal: { status: 500, title: 'Errand failed' },
  unavailable: { status: 503, title: 'Messages cannot be taken now' },
} as const;

export class Problem extends Error {
  readonly status: (typeof PROBLEMS)[Problem['code']]['status'];

  constructor(
    readonly code: keyof typeof PROBLEMS,
    detail: string,
    /** `retryAfter` is in seconds. */
    readonly extras: { retryAfter?: number; messageId?: string } = {},
  ) {
    super(detail);
    this.status = PROBLEMS[code].status;
  }

  get headers(): Record<string, string> {
    if (this.status === 401) return { 'www-authenticate': 'Bearer' };
    return this.status === 429 || this.status === 503 ? { 'retry-after': `${this.extras.retryAfter ?? 1}` } : {};
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof OverloadedError) {
    overloadRefusals.inc();
    return new Problem(error.code, error.message, { retryAfter: error.retryAfter });
  }
  if (error instanceof RefusedError) return new Problem(error.code, error.message);
  if (error instanceof UnavailableError) {
    return new Problem('unavailable', error.message, { messageId: error.messageId });
  }
  // Anything else is Errand's own fault, or its operator's. A bug's message may quote the request, so is not logged.
  const { name, stack = '' } = error instanceof Error ? error : new Error();
  const message = error instanceof UsageError ? error.message : undefined;
  log.error({ name, message, at: stack.match(/(?<=^ +at ).+/gm) }, 'request failed');
  return new Problem('internal', 'An unexpected fault. The log of the gateway has its place.');
}

/** The cause of an outage names addresses and settings, which a user's session is not shown. */
export const detailFor = (caller: Caller | undefined, { code, status, message }: Problem) =>
  caller?.kind === 'user' && status >= 500 ? `${PROBLEMS[code].title}.` : message;

export function problemResponse(error: unknown, c?: Exchange): Response {
  const problem = problemOf(error);
  const { code, status, headers, extras } = problem;
  const detail = detailFor(c?.var.caller, problem);
  const body = { type: `urn:errand:problem:${code}`, ...PROBLEMS[code], detail, messageId: extras.messageId };
  return Response.json(body, { status, headers: { ...headers, 'content-type': 'application/problem+json' } });
}
