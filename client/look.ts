// What the store says about a signal, asked before it is sent and again while its reply is awaited.

import { newConversation } from '../protocol/conversation.js';
import { misdirected, refusalOf } from '../protocol/refusal.js';
import type { Reply } from '../protocol/reply.js';
import type { Conversations, Store } from '../store/store.js';
import { RefusedError } from './errors.js';
import type { Prepared } from './prepare.js';
import { reachStore } from './reach.js';

export type Sight = Awaited<ReturnType<Conversations['look']>>;

export const look = ({ conversations }: Store, conversationId: string, messageId?: string) =>
  reachStore(async (): Promise<Sight> => {
    const sight = await conversations.look(conversationId, messageId);
    if (sight.conversation?.turn !== 0) return sight;
    // The state gets its owner when the first turn commits. Until then, that is whoever began the turn.
    const owner = await conversations.firstSender(conversationId);
    // With no sender, the turn may have committed between the two reads.
    if (owner === undefined) return conversations.look(conversationId, messageId);
    return { ...sight, conversation: { ...sight.conversation, owner } };
  });

export function checkAdmissible({ conversation = newConversation(), working }: Sight, { input }: Prepared) {
  const refusal = refusalOf(conversation, input);
  // A quick backend can send a job's result before the turn that began the job has ended.
  const mayWaitSoon = working && input.name === 'result' && refusal?.code === 'nothing_waits';
  if (refusal && !mayWaitSoon) throw new RefusedError(refusal);
}

/** The signal's reply, if it has one. Whoever reuses someone else's id is refused instead of being shown their reply. */
export function storedReply(sight: Sight, prepared: Prepared): Reply | undefined {
  const { input, messageId } = prepared;
  const stranger = sight.conversation && misdirected(sight.conversation, input);
  if (stranger) throw new RefusedError(stranger);
  const { handled } = sight;
  if (handled?.messageId === messageId && handled.input.name !== input.name) {
    const detail = `The id "${messageId}" belongs to an earlier ${handled.input.name}. Use another.`;
    throw new RefusedError({ code: 'id_taken', detail });
  }
  return handled?.reply;
}
