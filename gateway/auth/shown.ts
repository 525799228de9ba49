// What a caller is shown. A user's session gets no reasoning, usage or workflow id, and nothing that a stranger wrote.
import type { Client } from '../../client/client.js';
import type { StoredEvent } from '../../protocol/events.js';
import type { Pending, Reply, State } from '../../protocol/reply.js';
import { requireConversation, requireOwner } from './access.js';
import type { Caller } from './caller.js';

const pendingFor = (caller: Caller, pending: Pending[]) =>
  caller.kind === 'user' ? pending.map(({ workflowId, ...call }) => call) : pending;

export const replyFor = (caller: Caller, reply: Reply) =>
  caller.kind === 'user' ? { ...reply, usage: undefined, pending: pendingFor(caller, reply.pending) } : reply;

export const stateFor = (caller: Caller, state: State) => ({
  ...state,
  pending: pendingFor(caller, state.pending),
  lastReply: state.lastReply && replyFor(caller, state.lastReply),
});

export async function* eventsFor(client: Client, caller: Caller, events: AsyncIterable<StoredEvent>) {
  if (caller.kind !== 'user') return yield* events;
  let checkedFor: string | undefined;
  for await (const event of events) {
    // The stream may have been opened before the conversation had an owner, or before it was erased, and another user
    // or assistant may have it by the next turn.
    if (event.type === 'message') requireOwner(event.data.userId, caller.userId);
    if (event.data.messageId !== checkedFor) await requireConversation(client, caller, caller.conversationId);
    checkedFor = event.type === 'reply' ? undefined : event.data.messageId;
    if (event.type !== 'reasoning') yield event;
  }
}
