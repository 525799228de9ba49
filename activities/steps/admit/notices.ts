// A notice for later: the id under which it will be delivered.
import { type Notice, spareIdOf } from '../../../protocol/conversation.js';
import type { Payload } from '../../../protocol/signals.js';
import type { Item } from '../../../protocol/steps.js';
import type { Store } from '../../../store/store.js';

/** Gives nothing if the signal sets no notice, or repeats one that has been delivered. */
export async function planNotice(
  store: Store,
  { conversationId, item, now }: { conversationId: string; item: Item; now: number },
  { id, noticeId, text, at: time }: Payload<'notify'>,
): Promise<Pick<Notice, 'messageId' | 'at'> | undefined> {
  if (time === undefined || !text.trim()) return undefined;
  const at = Date.parse(time);
  const name = noticeId ?? id ?? item.id;
  // An id is answered once, so a notice that reuses that of a delivered one needs another.
  for (const messageId of [name, spareIdOf({ id: name, at })].filter((messageId) => messageId !== item.id)) {
    const { handled } = await store.conversations.look(conversationId, messageId);
    if (!handled) return { messageId, at };
    if (handled.input.name === 'notify' && handled.input.payload.text === text && at <= now) return undefined;
  }
  return undefined;
}
