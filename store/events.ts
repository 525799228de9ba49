import type { ConversationEvent, StoredEvent } from '../protocol/events.js';
import { type Locked, lock } from './lock.js';
import type { Database, Transaction } from './sql/database.js';
import { NOW, query, statement } from './sql/statement.js';
import type { Tables } from './sql/tables.js';
import type { Events } from './store.js';

export const topicOf = (conversationId: string) => `conversation:${conversationId}`;

const insertEvent = statement(({ conversation_id, seq, type, data }: Omit<Tables['events'], 'at'>) =>
  query.insertInto('events').values({ conversation_id, seq, at: NOW, type, data }),
);

const setLastSeq = statement(({ id, seq }: { id: string; seq: number }) =>
  query.updateTable('conversations').set({ last_seq: seq }).where('id', '=', id),
);

const selectEvents = statement(({ id, after, limit }: { id: string; after: number; limit: number }) =>
  query
    .selectFrom('events')
    .select(['seq', 'type', 'data'])
    .where('conversation_id', '=', id)
    .where('seq', '>', after)
    .orderBy('seq')
    .limit(limit),
);

const toEvent = ({ seq, type, data }: Pick<Tables['events'], 'seq' | 'type' | 'data'>): StoredEvent => ({
  seq,
  type,
  data: JSON.parse(data),
});

export const createEvents = (db: Database): Events => ({
  append: (id, events, during) =>
    db.write(async (tx) => {
      const conversation = await lock(tx, id, during?.turn);
      if (conversation) await addEvents(tx, conversation, events);
    }),
  read: async (id, page) => (await db.read(selectEvents({ id, ...page }))).map(toEvent),
  watch: (id, wake) => db.watch(topicOf(id), wake),
});

/** Gives the last `seq`. */
export async function addEvents(tx: Transaction, { id, last_seq }: Locked, events: ConversationEvent[]) {
  if (events.length === 0) return last_seq;
  let seq = last_seq;
  for (const { type, data } of events) {
    await tx.run(insertEvent({ conversation_id: id, seq: ++seq, type, data: JSON.stringify(data) }));
  }
  await tx.run(setLastSeq({ id, seq }));
  tx.wake(topicOf(id));
  return seq;
}

/** The events since the latest commit. */
export async function runningEvents(tx: Transaction, { id, last_seq, committed_seq }: Locked) {
  if (last_seq === committed_seq) return [];
  return (await tx.run(selectEvents({ id, after: committed_seq, limit: last_seq - committed_seq }))).map(toEvent);
}
