import { sql } from 'kysely';
import { hashOf } from '../support/hash.js';
import { lock } from './lock.js';
import type { Database } from './sql/database.js';
import { query, statement } from './sql/statement.js';
import type { Tables } from './sql/tables.js';
import type { Memory } from './store.js';

const notesOf = (userId: string) => query.selectFrom('notes').where('user_id', '=', userId);

const insertNote = statement(({ user_id, hash, conversation_id, text }: Omit<Tables['notes'], 'position'>) => {
  const position = notesOf(user_id).select(sql<number>`coalesce(max(position), 0) + 1`.as('next'));
  return query
    .insertInto('notes')
    .values({ user_id, hash, position, conversation_id, text })
    .onConflict((conflict) => conflict.doNothing());
});

const selectNotes = statement(({ userId, limit }: { userId: string; limit: number }) =>
  notesOf(userId).select('text').orderBy('position', 'desc').limit(limit),
);

export const createMemory = (db: Database): Memory => ({
  add: (userId, { text, conversationId }) =>
    db.write(async (tx) => {
      if (!(await lock(tx, conversationId))) return;
      await tx.run(insertNote({ user_id: userId, hash: hashOf(text), conversation_id: conversationId, text }));
    }),

  of: async (userId, limit) => (await db.read(selectNotes({ userId, limit }))).map(({ text }) => text),

  async forget(userId) {
    await db.write((tx) => tx.run(query.deleteFrom('notes').where('user_id', '=', userId).compile()));
    await db.scrub();
  },
});
