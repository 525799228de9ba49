// Sorts a model's failures into classes, by what can be done about them.

import { APIConnectionError, APIError } from 'openai';
import { z } from 'zod';
import { retryAfterMsOf } from '../../support/retry-after.js';

/**
 * `transient`: the same request may work later. `overflow`: a shorter one may. `invalid`: a different one may.
 * `filtered`: the provider refuses the content. `rejected`: this model will not serve, as with a spent quota.
 */
type FailureKind = 'transient' | 'overflow' | 'invalid' | 'filtered' | 'rejected';

/** Its message and `advice` are safe to log. `complaint`, the server's own words, is not: it may quote a user or a key. */
export class ModelFailure extends Error {
  override name = 'ModelFailure';
  readonly #complaint: string;
  readonly retryAfterMs?: number;
  /** What the team can do about it. */
  readonly advice?: string;

  constructor(
    readonly kind: FailureKind,
    message: string,
    { complaint = '', retryAfterMs, advice }: { complaint?: string; retryAfterMs?: number; advice?: string } = {},
  ) {
    super(message);
    this.#complaint = complaint;
    this.retryAfterMs = retryAfterMs;
    this.advice = advice;
  }

  get complaint(): string {
    return this.#complaint;
  }

  get explanation(): string {
    return this.advice ? `${this.message}. ${this.advice}` : `${this.message}.`;
  }
}

const QUOTA =
  /insufficient_quota|exceeded_current_quota|credit.balance.(exhausted|is too low)|(spend|usage)_limit_exceeded/;
const BAD_KEY = /invalid.api.key|api.key (is )?(not valid|invalid|expired)|API_KEY_INVALID/i;
const UNKNOWN_MODEL =
  /model_not_found|model_decommissioned|DeploymentNotFound|(invalid|unknown|not a valid).model|model[^.]{0,80} (not found|does not exist)/i;
/** Groq checks what the model wrote, and answers 400 to a slip that another attempt may not repeat. */
const MODEL_SLIPS = new Set<unknown>(['tool_use_failed', 'output_parse_failed', 'json_validate_failed']);
const FILTERED = /content_filter|content_policy_violation/;
/** Few servers have a code for a prompt that is too long, and each has its own words. */
const OVERFLOW = [
  /context.(length|size|window)|too many tokens/i,
  /(prompt|input) (is )?too long|prompt exceeds max/i,
  /maximum ((prompt|model|allowed input) length|number of tokens)/i,
  /model token limit|token count of \d+ exceeds|reduce the length of the messages/i,
  /range of input length|`inputs` tokens/i,
];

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
  if (MODEL_SLIPS.has(code)) return new ModelFailure('transient', message, { complaint });
  const asStatus = status ?? (Number(code) || (type === 'invalid_request_error' ? 400 : 500));
  const retryAfterMs = Number(headers?.get('retry-after-ms')) || retryAfterMsOf(headers?.get('retry-after'));
  const kind = kindOf(asStatus, complaint);
  const advice =
    kind === 'rejected' || kind === 'invalid' || asStatus === 429 ? adviceOn(asStatus, complaint) : undefined;
  return new ModelFailure(kind, message, { complaint, retryAfterMs, advice });
}

function adviceOn(status: number, complaint: string): string {
  if (status === 402 || QUOTA.test(complaint)) return 'The account has no quota or credit left: see its billing.';
  // Gemini answers a spent quota as it does a rate limit.
  if (status === 429) return 'A rate limit or a quota is used up: see the limits of the account.';
  if (status === 401 || BAD_KEY.test(complaint)) return 'The key is wrong or missing: set apiKey, or OPENAI_API_KEY.';
  if (UNKNOWN_MODEL.test(complaint)) return 'The server has no model of that name for this key: check the name.';
  if (status === 404) return 'The server has no such model or route: check name, baseUrl and api.';
  if (status === 403) return 'The key may not use this model.';
  return `The server refuses the request, and "errand doctor" shows its words.`;
}

function kindOf(status: number, complaint: string): FailureKind {
  if (QUOTA.test(complaint) || BAD_KEY.test(complaint)) return 'rejected';
  if (status === 408 || status === 429) return 'transient';
  if (FILTERED.test(complaint)) return 'filtered';
  if (status === 413 || OVERFLOW.some((words) => words.test(complaint))) return 'overflow';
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
  return new ModelFailure('transient', `the connection failed (${code})`, {
    advice: 'Check baseUrl, and that the server is running.',
  });
}
