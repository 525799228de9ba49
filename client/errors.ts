import type { Refusal } from '../protocol/refusal.js';
import { UsageError } from '../support/errors.js';

export type RefusalCode = Refusal['code'] | 'not_found' | 'too_large' | 'id_taken' | 'other_deployment';

/** The conversation turned a signal away, and no turn ran for it. */
export class RefusedError extends UsageError {
  override name = 'RefusedError';
  readonly code: RefusalCode;

  constructor({ code, detail }: { code: RefusalCode; detail: string }) {
    super(detail);
    this.code = code;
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
