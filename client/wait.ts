// Waits for a signal's reply. The store wakes the waiter, and Temporal is never queried.
import type { StoredEvent } from '../protocol/events.js';
import type { Reply } from '../protocol/reply.js';
import type { Store } from '../store/store.js';
import { noSuchConversation, RefusedError } from './errors.js';
import type { Feeds } from './feeds.js';
import { look, storedReply } from './look.js';
import { type Submitted, withMessageId } from './submit.js';

const RENEW_MS = 5000;

interface Waiting {
  store: Store;
  feeds: Feeds;
  submitted: Submitted;
  signal?: AbortSignal;
}

export async function replyOf(waiting: Waiting): Promise<Reply> {
  const turn = watchTurn(waiting, { progress: false });
  for (;;) {
    const { done, value } = await turn.next();
    if (done) return value.data;
  }
}

/** The turn's events. However late the reader joined, the deltas since the last `reset` make up the reply's text. */
export async function* eventsOf(waiting: Waiting): AsyncGenerator<StoredEvent> {
  const { messageId, before } = waiting.submitted;
  // While a first turn runs, the store cannot tell yet whether it is this caller's or a stranger's with the same id.
  const ownerUnknown = before.conversation?.turn === 0;
  const turn: AsyncIterator<StoredEvent, ReplyEvent> = watchTurn(waiting, { progress: true });
  let text = '';
  try {
    let next = await turn.next();
    for (; !next.done; next = await turn.next()) {
      if (ownerUnknown) continue;
      if (next.value.type === 'delta') text += next.value.data.text;
      if (next.value.type === 'reset') text = '';
      yield next.value;
    }
    const { seq, data: reply } = next.value;
    if (text && text !== reply.text) yield { seq, type: 'reset', data: { messageId } };
    if (reply.text && text !== reply.text) yield { seq, type: 'delta', data: { messageId, text: reply.text } };
    yield next.value;
  } finally {
    await turn.return?.();
  }
}

type ReplyEvent = Extract<StoredEvent, { type: 'reply' }>;

/** Yields the signal's own events and returns its reply. A silent turn, or one that it joined, has no `reply` event. */
async function* watchTurn(
  { store, feeds, submitted, signal }: Waiting,
  { progress }: { progress: boolean },
): AsyncGenerator<StoredEvent, ReplyEvent> {
  const { conversationId, messageId, before, reply, renew } = submitted;
  if (reply) return { type: 'reply', data: reply, seq: before.lastSeq };

  // If Temporal is down meanwhile, the signal is still safe in it, and the next round tries again.
  const refused = new AbortController();
  const onFailure = (error: unknown) => error instanceof RefusedError && refused.abort(error);
  const renewal = setInterval(() => renew?.().catch(onFailure), RENEW_MS);
  const until = signal ? AbortSignal.any([signal, refused.signal]) : refused.signal;
  let existed = before.conversation !== undefined;
  try {
    for await (const events of feeds.follow(conversationId, { after: before.lastSeq, progress, signal: until })) {
      const own = events.filter(({ data }) => data.messageId === messageId);
      yield* own.filter(({ type }) => type !== 'reply' && type !== 'refusal');
      const last = own.at(-1);
      // Only text shows that the turn goes on. After any other event, a commit with no `reply` event may have come too.
      if (progress && (last?.type === 'delta' || last?.type === 'reasoning')) continue;

      const sight = await look(store, conversationId, messageId);
      const data = storedReply(sight, submitted);
      if (data) return { type: 'reply', data, seq: last?.type === 'reply' ? last.seq : sight.lastSeq };
      // `storedReply` has checked the owner, so `not_owner` here was said to someone else who used the same id.
      if (last?.type === 'refusal' && last.data.code !== 'not_owner') throw new RefusedError(last.data);
      // Forgotten: renewing the signal would bring the conversation back.
      if (existed && !sight.conversation) break;
      existed = sight.conversation !== undefined;
    }
    throw noSuchConversation(conversationId);
  } catch (error) {
    throw withMessageId(error, messageId);
  } finally {
    clearInterval(renewal);
  }
}
