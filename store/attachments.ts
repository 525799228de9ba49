import { hash } from 'node:crypto';
import type { Database, Transaction } from './sql/database.js';
import { NOW, query, statement } from './sql/statement.js';
import type { Attachments, Commit } from './store.js';

type Key = { conversationId: string; id: string };

const upsertAttachment = statement(({ conversationId, id, bytes }: Key & { bytes: Uint8Array }) =>
  query
    .insertInto('attachments')
    .values({ conversation_id: conversationId, id, unused_since: NOW, bytes })
    .onConflict((conflict) =>
      conflict
        .columns(['conversation_id', 'id'])
        .doUpdateSet({ unused_since: NOW })
        .where('attachments.unused_since', 'is not', null),
    ),
);

const selectBytes = statement(({ conversationId, id }: Key) =>
  query.selectFrom('attachments').select('bytes').where('conversation_id', '=', conversationId).where('id', '=', id),
);

const markUsed = statement(({ conversationId, id }: Key) =>
  query
    .updateTable('attachments')
    .set({ unused_since: null })
    .where('conversation_id', '=', conversationId)
    .where('id', '=', id),
);

const markForsaken = statement(({ conversationId, id }: Key) =>
  query
    .updateTable('attachments')
    .set({ unused_since: 0 })
    .where('conversation_id', '=', conversationId)
    .where('id', '=', id)
    .where('unused_since', 'is not', null),
);

export const createAttachments = (db: Database): Attachments => ({
  async put(conversationId, { name, mediaType, bytes }) {
    // Named by content, so that a message that is sent again stores its file once.
    const id = hash('sha256', bytes).slice(0, 32);
    await db.write((tx) => tx.run(upsertAttachment({ conversationId, id, bytes: Buffer.from(bytes) })));
    return { id, name, mediaType };
  },

  async get(conversationId, id) {
    const [row] = await db.read(selectBytes({ conversationId, id }));
    return row && new Uint8Array(row.bytes);
  },

  async release(conversationId, id) {
    await db.write((tx) => tx.run(markForsaken({ conversationId, id })));
  },
});

/** Spares the files that a turn's transcript refers to from pruning. */
export async function keepAttachments(tx: Transaction, { conversationId, entries }: Commit): Promise<void> {
  for (const { id } of entries.flatMap((entry) => (entry.role === 'user' && entry.attachments) || [])) {
    await tx.run(markUsed({ conversationId, id }));
  }
}
