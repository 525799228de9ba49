import { sql } from 'kysely';
import { TOP_LEVEL } from '../protocol/assistant.js';
import { hashOf } from '../support/hash.js';
import { lock } from './lock.js';
import type { Database } from './sql/database.js';
import { query, statement } from './sql/statement.js';
import type { Tables } from './sql/tables.js';
import type { Memory } from './store.js';

const notesOf = (userId: string) => query.selectFrom('notes').where('user_id', '=', userId);

const insertNote = statement(
  ({ assistant, user_id, hash, conversation_id, text }: Omit<Tables['notes'], 'position'>) => {
    const position = notesOf(user_id).select(sql<number>`coalesce(max(position), 0) + 1`.as('next'));
    return query
      .insertInto('notes')
      .values({ assistant, user_id, hash, position, conversation_id, text })
      .onConflict((conflict) => conflict.doNothing());
  },
);

const selectNotes = statement(({ assistant, userId, limit }: { assistant: string; userId: string; limit: number }) =>
  notesOf(userId).where('assistant', '=', assistant).select('text').orderBy('position', 'desc').limit(limit),
);

export const createMemory = (db: Database, assistant: string): Memory => ({
  add: (userId, { text, conversationId }) =>
    db.write(async (tx) => {
      if (!(await lock(tx, conversationId))) return;
      // A user has each hash once, and two assistants may note the same.
      const hash = hashOf(assistant === TOP_LEVEL ? text : [assistant, text]);
      await tx.run(insertNote({ assistant, user_id: userId, hash, conversation_id: conversationId, text }));
    }),

  of: async (userId, limit) => (await db.read(selectNotes({ assistant, userId, limit }))).map(({ text }) => text),

  async forget(userId) {
    await db.write((tx) => tx.run(query.deleteFrom('notes').where('user_id', '=', userId).compile()));
    await db.scrub();
  },
});
