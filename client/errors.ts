import type { Refusal } from '../protocol/refusal.js';
import { UsageError } from '../support/errors.js';

export type RefusalCode = Refusal['code'] | 'not_found' | 'too_large' | 'id_taken' | 'other_deployment' | 'overloaded';

/** The conversation turned a signal away, and no turn ran for it. */
export class RefusedError extends UsageError {
  override name = 'RefusedError';
  readonly code: RefusalCode;

  constructor({ code, detail }: { code: RefusalCode; detail: string }) {
    super(detail);
    this.code = code;
  }
}

/** The workers could not begin the message's turn within about 10 s. It was not sent, and will never be answered. */
export class OverloadedError extends RefusedError {
  override name = 'OverloadedError';
  /** Whole seconds after which it is worth sending again. */
  readonly retryAfter: number;

  constructor(waitMs: number) {
    const retryAfter = Math.max(1, Math.round(waitMs / 1000));
    super({ code: 'overloaded', detail: `Too many messages are waiting. Send this one again in ${retryAfter} s.` });
    this.retryAfter = retryAfter;
  }
}

export const noSuchConversation = (conversationId: string) =>
  new RefusedError({ code: 'not_found', detail: `There is no conversation "${conversationId}".` });

export const ofOtherDeployment = (conversationId: string) =>
  new RefusedError({
    code: 'other_deployment',
    detail: `Conversation "${conversationId}" belongs to another deployment in this Temporal namespace, with another task queue or store. Use another id, or give each deployment its own namespace.`,
  });

/** Temporal or the store did not answer. */
export class UnavailableError extends UsageError {
  override name = 'UnavailableError';
  /** Set if the signal may have arrived all the same. Sending it again under this id is safe. */
  messageId?: string;
}
