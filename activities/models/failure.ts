// Sorts a model's failures into classes, by what can be done about them.

import { APIConnectionError, APIError } from 'openai';
import { z } from 'zod';
import { retryAfterMsOf } from '../../support/retry-after.js';

/**
 * `transient`: the same request may work later. `overflow`: a shorter one may. `invalid`: a different one may.
 * `filtered`: the provider refuses the content. `rejected`: this model will not serve, as with a spent quota.
 */
type FailureKind = 'transient' | 'overflow' | 'invalid' | 'filtered' | 'rejected';

/** Its message is safe to log. `complaint`, the server's own words, is not: it may quote a user or a key. */
export class ModelFailure extends Error {
  override name = 'ModelFailure';
  readonly #complaint: string;
  readonly retryAfterMs?: number;

  constructor(
    readonly kind: FailureKind,
    message: string,
    { complaint = '', retryAfterMs }: { complaint?: string; retryAfterMs?: number } = {},
  ) {
    super(message);
    this.#complaint = complaint;
    this.retryAfterMs = retryAfterMs;
  }

  get complaint(): string {
    return this.#complaint;
  }
}

const QUOTA = /insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded/;
const FILTERED = /content_filter|content_policy_violation/;
const OVERFLOW =
  /context.(length|size|window)|(prompt|input) is too long|maximum (prompt length|number of tokens)|too many tokens/i;

const label = z.string().regex(/^[\w.[\]-]{1,64}$/);
const errorSchema = z
  .object({
    code: z.union([label, z.number()]).optional().catch(undefined),
    type: label.optional().catch(undefined),
    param: label.optional().catch(undefined),
  })
  .catch({});

/** Classes an error response, or the `error` of a stream that began well. */
export function failureOf({ error, status, headers }: { error: unknown; status?: number; headers?: Headers }) {
  const { code, type, param } = errorSchema.parse(error);
  const complaint = JSON.stringify(error ?? '').slice(0, 4000);
  const message = [status ? `HTTP ${status}` : 'stream error', code ?? type, param].filter(Boolean).join(' ');
  const kind = kindOf(status ?? (Number(code) || (type === 'invalid_request_error' ? 400 : 500)), complaint);
  const retryAfterMs = Number(headers?.get('retry-after-ms')) || retryAfterMsOf(headers?.get('retry-after'));
  return new ModelFailure(kind, message, { complaint, retryAfterMs });
}

function kindOf(status: number, complaint: string): FailureKind {
  if (QUOTA.test(complaint)) return 'rejected';
  if (status === 408 || status === 429) return 'transient';
  if (FILTERED.test(complaint)) return 'filtered';
  if (status === 413 || OVERFLOW.test(complaint)) return 'overflow';
  if (status >= 500) return 'transient';
  return status === 400 || status === 422 ? 'invalid' : 'rejected';
}

/** Classes whatever a request threw. */
export function asFailure(thrown: unknown): ModelFailure {
  if (thrown instanceof ModelFailure) return thrown;
  if (thrown instanceof APIError && thrown.status) {
    return failureOf({ error: thrown.error ?? thrown.message, status: thrown.status, headers: thrown.headers });
  }
  if (thrown instanceof SyntaxError || thrown instanceof z.ZodError) {
    return new ModelFailure('transient', 'the stream was malformed');
  }
  const { code = 'no answer' } = errorSchema.parse(thrown instanceof APIConnectionError ? thrown.cause : thrown);
  return new ModelFailure('transient', `the connection failed (${code})`);
}
