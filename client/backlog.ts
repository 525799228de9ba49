// Whoever posts a message does not wait, so would never hear that a full inbox refused it. This refuses it in time.
import { LRUCache } from 'lru-cache';
import { MAX_INBOX_BYTES, MAX_INBOX_ITEMS } from '../protocol/names.js';
import type { Store } from '../store/store.js';
import { RefusedError } from './errors.js';
import { look } from './look.js';
import type { Prepared } from './prepare.js';

/** Room for the stamp and attachment references, which are added later. */
const ENVELOPE_BYTES = 128;
const REFERENCE_BYTES = 768;

/** Sizes, by id, of posted messages that are not known to have been handled. */
type Posted = Map<string, number>;

const overflows = (posted: Posted, bytes: number) =>
  posted.size >= MAX_INBOX_ITEMS || [...posted.values()].reduce((sum, size) => sum + size, bytes) > MAX_INBOX_BYTES;

export function createBacklog(store: Store) {
  // Entries lapse, because messages lost with a terminated run are never handled.
  const conversations = new LRUCache<string, Posted>({ max: 10_000, ttl: 15 * 60_000 });

  async function dropHandled(conversationId: string, posted: Posted) {
    const ids = [...posted.keys()];
    const sights = await Promise.all(ids.map((id) => look(store, conversationId, id)));
    for (const [index, id] of ids.entries()) if (sights[index]?.handled) posted.delete(id);
  }

  /** Runs `send` if the message fits beside those that this client has posted. */
  return async function withRoom<T>(conversationId: string, message: Prepared, send: () => Promise<T>): Promise<T> {
    const { messageId, files } = message;
    const posted: Posted = conversations.get(conversationId) ?? new Map();
    if (posted.has(messageId)) return send();

    const bytes = message.bytes + ENVELOPE_BYTES + files.length * REFERENCE_BYTES;
    if (overflows(posted, bytes)) await dropHandled(conversationId, posted);
    if (posted.size > 0 && overflows(posted, bytes)) {
      throw new RefusedError({ code: 'inbox_full', detail: 'Too many messages are waiting in this conversation.' });
    }
    conversations.set(conversationId, posted.set(messageId, bytes));
    return send().catch((error: unknown) => {
      posted.delete(messageId);
      throw error;
    });
  };
}
