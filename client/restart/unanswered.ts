// Rebuilds the inbox that a conversation's closed runs left behind.

import { MAX_INBOX_BYTES } from '../../protocol/names.js';
import { type Item, isCancellable } from '../../protocol/steps.js';
import type { Store } from '../../store/store.js';
import { childOf } from '../../support/json.js';
import type { InboxEvent } from '../history.js';

/** The most that a run can have accepted: the signal in hand, a full inbox, and the room kept for cancels. */
const MAX_BYTES = 2.2 * MAX_INBOX_BYTES;

export const storeOf = ({ payload }: Item) => childOf(childOf(payload, 'stamp'), 'store');

/** In the order of arrival. `overflow` is what piled up beyond an inbox's size while no worker was there to refuse it. */
export async function unanswered(store: Store, conversationId: string, runs: InboxEvent[][]) {
  const inbox: Item[] = [];
  const overflow: string[] = [];
  let bytes = 0;
  // The second pass drops what a later run was sent again.
  for (const item of withoutEnded([{ type: 'carried', items: runs.flatMap(withoutEnded) }])) {
    const isForeign = (storeOf(item) ?? store.id) !== store.id;
    // A reply leaves through the store, so a worker may have died before history had it.
    if (isForeign || (await store.conversations.look(conversationId, item.id)).handled) continue;

    if (item.name === 'cancel') markCancelled(inbox, childOf(item.payload, 'only') === 'turn');
    const size = Buffer.byteLength(JSON.stringify(item));
    if (bytes + size > MAX_BYTES) overflow.push(item.id.slice(0, 256));
    else {
      bytes += size;
      inbox.push({ ...item, ...(inbox.length > 0 && { queued: true }) });
    }
  }
  return { inbox, overflow };
}

function markCancelled(ahead: Item[], onlyTurn: boolean): void {
  for (const item of (onlyTurn ? ahead.slice(0, 1) : ahead).filter(isCancellable)) {
    if (item.cancelled !== true) item.cancelled = onlyTurn ? 'turn' : true;
  }
}

/** The signals that history has no end for. The store cannot tell alone: it keeps no refused ids, and may be pruned. */
function withoutEnded(events: InboxEvent[]): Item[] {
  const items = new Map<string, Item>();
  function add(item: Item) {
    // A sender repeats a signal while it waits. Another user's use of the same id is left for admission to refuse.
    const key = JSON.stringify([item.id, childOf(item.payload, 'userId')]);
    if (!items.has(key)) items.set(key, item);
  }

  for (const event of events) {
    if (event.type === 'received') add(event.item);
    else if (event.type === 'carried') event.items.forEach(add);
    else if (event.type === 'refused') {
      for (const [key, { id }] of items) if (event.ids.includes(id)) items.delete(key);
    } else {
      // Turns go in order, so all that came before an answered signal has been answered or refused.
      const waiting = [...items];
      const position = waiting.findIndex(([, { id }]) => id === event.id);
      for (const [key] of waiting.slice(0, position + 1)) items.delete(key);
    }
  }
  return [...items.values()];
}
