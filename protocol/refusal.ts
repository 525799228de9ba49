// Why a signal is turned away without a turn. The client asks first, to answer quickly; admission has the last word.
import type { Conversation } from './conversation.js';
import type { Input } from './signals.js';

export interface Refusal {
  code: 'malformed' | 'not_owner' | 'not_theirs' | 'nothing_waits' | 'inbox_full';
  detail: string;
}

export function refusalOf({ owner, waits }: Conversation, input: Input): Refusal | undefined {
  if (input.name === 'message' && owner !== undefined && input.payload.userId !== owner) {
    return { code: 'not_owner', detail: 'This conversation belongs to another user.' };
  }
  if (input.name !== 'decision' && input.name !== 'result') return undefined;

  const wait = waits.find(({ callId }) => callId === input.payload.callId);
  if (!wait || (wait.waitingFor === 'client') !== (input.name === 'result')) {
    return { code: 'nothing_waits', detail: `Call ${input.payload.callId} is not waiting for a ${input.name}.` };
  }
  if (input.name === 'result') return undefined;

  const { by } = input.payload;
  if (wait.waitingFor === 'approver' && (by === undefined || by === owner)) {
    return { code: 'not_theirs', detail: 'This call needs an approver: `by` must name someone other than the owner.' };
  }
  if (wait.waitingFor === 'user' && by !== undefined && owner !== undefined && by !== owner) {
    return { code: 'not_theirs', detail: "Only the conversation's owner can confirm this call." };
  }
  return undefined;
}
