// The step that ends a `send` update: the whole Reply from the store, since history may have it shortened, or not at all.
import { strangerIn } from '../../protocol/refusal.js';
import type { Activities } from '../../protocol/steps.js';
import type { Store } from '../../store/store.js';
import { requireStore } from './step.js';

export const createAnswer =
  (store: Store): Activities['answer'] =>
  async ({ conversationId, messageId, storeId }, { userId }) => {
    requireStore(store, storeId);
    const { conversation, handled } = await store.conversations.look(conversationId, messageId);
    if (!conversation) return { code: 'not_found', detail: `There is no conversation "${conversationId}".` };
    if (!handled) return { code: 'internal', detail: "The message got no turn. The worker's log has the cause." };
    // Whoever reuses someone else's id must not be shown their reply.
    const stranger = strangerIn(conversation, { name: 'message', payload: { text: '', userId } });
    if (stranger) return stranger;
    if (handled.messageId !== messageId || handled.input.name === 'message') return handled.reply;
    return {
      code: 'id_taken',
      detail: `The id "${messageId}" belongs to an earlier ${handled.input.name}. Use another.`,
    };
  };
