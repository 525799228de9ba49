// Why a conversation needs a person.
import { type Conversation, hasUnseenError } from './conversation.js';

export const REASONS = ['approval', 'handover', 'unknown_write', 'error', 'failing_push'] as const;
export type Reason = (typeof REASONS)[number];

/** The cases behind each reason that the state shows. Only the outbox knows of a failing push. */
const casesOf = (conversation: Conversation): Partial<Record<Reason, string[]>> => ({
  approval: conversation.waits.filter(({ waitingFor }) => waitingFor === 'approver').map(({ callId }) => callId),
  handover: conversation.withHuman ? ['handover'] : [],
  unknown_write: conversation.unsettled,
  error: hasUnseenError(conversation) ? ['error'] : [],
});

export function reasonsOf(conversation: Conversation): Reason[] {
  const cases = casesOf(conversation);
  return REASONS.filter((reason) => cases[reason]?.length);
}

export const needsAttention = (conversation: Conversation) => reasonsOf(conversation).length > 0;

/** The reasons that a turn has brought. A second approval is news; a second error in a row is not. */
export function newReasons(before: Conversation, after: Conversation): Reason[] {
  const [old, now] = [casesOf(before), casesOf(after)];
  return REASONS.filter((reason) => now[reason]?.some((each) => !old[reason]?.includes(each)));
}
