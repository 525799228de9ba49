// Why a signal is turned away without a turn. The client asks first, to answer quickly; admission has the last word.
import { assistantOf } from './assistant.js';
import { type Conversation, hasUnseenError } from './conversation.js';
import { MAX_NOTICE_BYTES, MAX_NOTICES } from './names.js';
import type { Input, Payload } from './signals.js';

export interface Refusal {
  code:
    | 'malformed'
    | 'not_owner'
    | 'not_theirs'
    | 'other_assistant'
    | 'assistant_removed'
    | 'nothing_waits'
    | 'paused'
    | 'inbox_full'
    | 'too_many'
    | 'internal';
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

export function otherAssistant(fixed: string | undefined, named: string | undefined): Refusal | undefined {
  if (fixed === undefined || named === undefined || fixed === named) return undefined;
  return { code: 'other_assistant', detail: `This conversation belongs to assistant "${fixed}". Begin another one.` };
}

export const assistantRemoved = (name: string): Refusal => ({
  code: 'assistant_removed',
  detail: `This conversation belongs to assistant "${name}", which the configuration no longer has. It goes on once that is back.`,
});

export const assistantNamedIn = ({ payload }: Input) => ('assistant' in payload ? payload.assistant : undefined);

/** Whether the signal has come to another user's conversation, or another assistant's. */
export const misdirected = (conversation: Conversation, input: Input) =>
  strangerIn(conversation, input) ?? otherAssistant(assistantOf({ conversation }), assistantNamedIn(input));

export function refusalOf(conversation: Conversation, input: Input): Refusal | undefined {
  const stranger = misdirected(conversation, input);
  if (!stranger && input.name === 'notify') return noRoomFor(conversation, input.payload);
  if (input.name === 'acknowledge') return nothingToSee(conversation, input.payload);
  if (stranger || (input.name !== 'decision' && input.name !== 'result')) return stranger;

  const { owner, waits } = conversation;
  const { callId, userId } = input.payload;
  const waitingFor = waits.find((wait) => wait.callId === callId && !wait.held)?.waitingFor;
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

function nothingToSee(conversation: Conversation, { messageId }: Payload<'acknowledge'>): Refusal | undefined {
  if (!hasUnseenError(conversation)) {
    return { code: 'nothing_waits', detail: 'The latest reply is no error, or has been marked as seen already.' };
  }
  const isLatest = messageId === undefined || messageId === conversation.lastReply?.messageId;
  return isLatest ? undefined : { code: 'nothing_waits', detail: 'There has been another error since that reply.' };
}

export const pausedFor = (tool: string): Refusal => ({
  code: 'paused',
  detail: `${tool} is paused, so the call was not approved. It goes on waiting: approve it once the tool is resumed.`,
});

function noRoomFor({ notices = [] }: Conversation, notice: Payload<'notify'>): Refusal | undefined {
  if (notice.at === undefined || !notice.text.trim()) return undefined;
  const all = [...notices.filter(({ id }) => id !== (notice.noticeId ?? notice.id)), notice];
  const bytes = all.reduce((sum, { text }) => sum + new TextEncoder().encode(JSON.stringify(text)).length, 0);
  if (all.length <= MAX_NOTICES && bytes <= MAX_NOTICE_BYTES) return undefined;
  const limit = `${MAX_NOTICES} timed notices, with ${MAX_NOTICE_BYTES / 1024} KiB of text in all`;
  return { code: 'too_many', detail: `A conversation holds at most ${limit}. Remove one first.` };
}

/** Whether a signal may begin a conversation. Any other, sent to a mistyped id, must leave nothing behind. */
export const mayBegin = ({ name, payload }: Input) =>
  name === 'message' || (name === 'notify' && payload.userId !== undefined);
