// What readers of a conversation follow. A running turn adds rows here and leaves the conversation's own row alone.

import { sql } from 'kysely';
import type { ConversationEvent, StoredEvent } from '../protocol/events.js';
import { type Locked, lock } from './lock.js';
import type { Database, Transaction } from './sql/database.js';
import { pack, unpack } from './sql/pack.js';
import { NOW, query, statement } from './sql/statement.js';
import type { Tables } from './sql/tables.js';
import type { Events } from './store.js';

/** For a commit, a refusal, an interrupt or an erasure. */
export const topicOf = (conversationId: string) => `conversation:${conversationId}`;
/** For what a turn does on its way. It is frequent, and wakes only those who show it. */
export const progressOf = (conversationId: string) => `progress:${conversationId}`;

/** Of the row of `conversations` in scope. Events up to `committed_seq` may have been pruned. */
export const LAST_SEQ = sql<number>`coalesce((select max(seq) from events
  where conversation_id = conversations.id and seq > conversations.committed_seq), conversations.committed_seq)`;

type Row = Pick<Tables['events'], 'seq' | 'type' | 'data' | 'packed'>;

const lastSeqOf = (id: string) => query.selectFrom('conversations').select(LAST_SEQ.as('seq')).where('id', '=', id);

export const selectLastSeq = statement(({ id }: { id: string }) => lastSeqOf(id));

const insertEvent = statement(({ id, type, data }: Pick<Row, 'type' | 'data'> & { id: string }) =>
  query.insertInto('events').values({ conversation_id: id, seq: sql`${lastSeqOf(id)} + 1`, at: NOW, type, data }),
);

const selectEvents = statement(({ id, after, limit }: { id: string; after: number; limit: number }) =>
  query
    .selectFrom('events')
    .select(['seq', 'type', 'data', 'packed'])
    .where('conversation_id', '=', id)
    .where('seq', '>', after)
    .orderBy('seq')
    .limit(limit),
);

const deleteEvents = statement(({ id, after }: { id: string; after: number }) =>
  query.deleteFrom('events').where('conversation_id', '=', id).where('seq', '>', after),
);

const insertPack = statement(({ id, seq, type, packed }: Omit<Row, 'data'> & { id: string }) =>
  query.insertInto('events').values({ conversation_id: id, seq, at: NOW, type, data: '', packed }),
);

function eventsIn({ seq, type, data, packed }: Row): StoredEvent[] {
  if (!packed) return [{ seq, type, data: JSON.parse(data) }];
  return (unpack(packed) as ConversationEvent[]).map((event, place, all) => ({
    ...event,
    seq: seq - all.length + place + 1,
  }));
}

export const createEvents = (db: Database): Events => ({
  append: (id, events, during) =>
    db.write(async (tx) => {
      if (!(await lock(tx, id, during?.turn))) return;
      await addEvents(tx, id, events);
      tx.wake(during ? progressOf(id) : topicOf(id));
    }),
  read: async (id, page) =>
    (await db.read(selectEvents({ id, ...page }))).flatMap(eventsIn).filter(({ seq }) => seq > page.after),
  watch(id, wake, options) {
    const stops = [topicOf(id), ...(options?.progress ? [progressOf(id)] : [])].map((topic) => db.watch(topic, wake));
    return () => {
      for (const stop of stops) stop();
    };
  },
});

/** The conversation must be locked. */
export async function addEvents(tx: Transaction, id: string, events: ConversationEvent[]): Promise<void> {
  for (const { type, data } of events) await tx.run(insertEvent({ id, type, data: JSON.stringify(data) }));
}

/**
 * Ends a turn's events with those that `closing` adds to them, and packs them all. Readers get the same events under the
 * same numbers as before. Gives the last `seq`.
 */
export async function closeEvents(
  tx: Transaction,
  { id, committed_seq: after }: Locked,
  closing: (running: ConversationEvent[]) => ConversationEvent[],
): Promise<number> {
  const rows = await tx.run(selectEvents({ id, after, limit: 2 ** 31 - 1 }));
  const running = rows.flatMap(eventsIn).map(({ seq, ...event }) => event);
  await tx.run(deleteEvents({ id, after }));

  const events = [...running, ...closing(running)];
  let start = 0;
  for (const [place, { type }] of events.entries()) {
    // Reasoning is pruned sooner than the rest, so it is packed apart.
    const next = events[place + 1];
    if (next && (next.type === 'reasoning') === (type === 'reasoning')) continue;
    const packed = pack(events.slice(start, place + 1));
    start = place + 1;
    await tx.run(insertPack({ id, seq: after + start, type: type === 'reasoning' ? type : 'reply', packed }));
  }
  return after + events.length;
}
