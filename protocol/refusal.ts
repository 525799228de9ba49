// Why a signal is turned away without a turn. The client asks first, to answer quickly; admission has the last word.
import type { Conversation } from './conversation.js';
import type { Input } from './signals.js';

export interface Refusal {
  code: 'malformed' | 'not_owner' | 'not_theirs' | 'nothing_waits' | 'inbox_full' | 'internal';
  detail: string;
}

/** A message always comes from an end user. Another signal does if it has a `userId`. */
export function strangerIn({ owner }: Conversation, { name, payload }: Input): Refusal | undefined {
  const userId = 'userId' in payload ? payload.userId : undefined;
  if (name !== 'message' && userId === undefined) return undefined;
  // Whoever first writes, or is written to, becomes the owner. A guest's calls are not theirs to decide before that.
  const mayClaim = owner === undefined && name !== 'decision' && name !== 'result';
  if (mayClaim || (userId ?? undefined) === owner) return undefined;
  return { code: 'not_owner', detail: 'This conversation belongs to another user.' };
}

export function refusalOf(conversation: Conversation, input: Input): Refusal | undefined {
  const stranger = strangerIn(conversation, input);
  if (stranger || (input.name !== 'decision' && input.name !== 'result')) return stranger;

  const { owner, waits } = conversation;
  const { callId, userId } = input.payload;
  const waitingFor = waits.find((wait) => wait.callId === callId)?.waitingFor;
  if (!waitingFor || (waitingFor === 'client' || waitingFor === 'job') !== (input.name === 'result')) {
    return { code: 'nothing_waits', detail: `Call ${callId} is not waiting for a ${input.name}.` };
  }
  if (userId !== undefined && (waitingFor === 'approver' || waitingFor === 'job')) {
    return { code: 'not_theirs', detail: `This call waits for the ${waitingFor}, not for the user.` };
  }
  if (input.name === 'result') return undefined;

  const { by } = input.payload;
  if (waitingFor === 'approver' && (by === undefined || by === owner)) {
    return { code: 'not_theirs', detail: 'This call needs an approver: `by` must name someone other than the owner.' };
  }
  if (waitingFor === 'user' && by !== undefined && owner !== undefined && by !== owner) {
    return { code: 'not_theirs', detail: "Only the conversation's owner can confirm this call." };
  }
  return undefined;
}

/** Whether a signal may begin a conversation. Any other, sent to a mistyped id, must leave nothing behind. */
export const mayBegin = ({ name, payload }: Input) =>
  name === 'message' || (name === 'notify' && payload.userId !== undefined);
