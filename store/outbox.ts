// Replies and alerts on their way to a channel. Of one conversation's pushes to one channel, only the oldest is ever due.

import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { TOP_LEVEL, unlessTopLevel } from '../protocol/assistant.js';
import { REASONS, type Reason } from '../protocol/attention.js';
import { lock } from './lock.js';
import type { Database, Transaction } from './sql/database.js';
import { NOW, query, statement, unlessNull } from './sql/statement.js';
import type { Tables } from './sql/tables.js';
import type { Commit, Outbox, Push } from './store.js';

/** One assistant's channel. Another's may have the same name. */
type Target = { assistant: string; channel: string };

const topicOf = ({ assistant, channel }: Target) => `channel:${assistant}/${channel}`;
const after = (ms: number) => sql<number>`${NOW} + ${ms}`;

type Line = Pick<Push, 'conversationId' | 'channel' | 'assistant'>;

const insertPush = statement((push: Omit<Push, 'at' | 'attempts'> & Target & { place: number; body: string }) => {
  const { conversationId, turn, place, assistant, channel, id, body } = push;
  return query
    .insertInto('outbox')
    .values({
      conversation_id: conversationId,
      turn,
      place,
      assistant,
      channel,
      id,
      at: NOW,
      attempts: 0,
      abandoned: 0,
      body,
    })
    .onConflict((conflict) => conflict.doNothing());
});

const makeOldestDue = statement(({ conversationId, channel }: Line) => {
  const oldest = query
    .selectFrom('outbox')
    .select('id')
    .where('conversation_id', '=', conversationId)
    .where('channel', '=', channel)
    .where('abandoned', '=', 0)
    .orderBy('turn')
    .orderBy('place')
    .limit(1);
  return query
    .updateTable('outbox')
    .set({ due_at: NOW })
    .where('conversation_id', '=', conversationId)
    .where('id', '=', oldest)
    .where('due_at', 'is', null);
});

const scheduled = ({ assistant, channel }: Target) =>
  query
    .selectFrom('outbox')
    .where('assistant', '=', assistant)
    .where('channel', '=', channel)
    .where('due_at', 'is not', null)
    .orderBy('due_at');

const selectNextDue = statement((target: Target) =>
  scheduled(target).select(sql<number>`due_at - ${NOW}`.as('wait')).limit(1),
);

const leaseDue = statement(({ assistant, channel, limit, leaseMs }: Target & { limit: number; leaseMs: number }) => {
  const due = scheduled({ assistant, channel })
    .select(['conversation_id', 'turn', 'place'])
    .where('due_at', '<=', NOW)
    .limit(limit);
  // Postgres checks the outer condition again after waiting for another worker's lock, so only one gets the row.
  return query
    .updateTable('outbox')
    .set((row) => ({ due_at: after(leaseMs), attempts: row('attempts', '+', 1) }))
    .where(sql<boolean>`(conversation_id, turn, place) in ${due}`)
    .where('due_at', '<=', NOW)
    .returningAll();
});

const matches = ({ conversationId, turn, id }: Push) =>
  sql<boolean>`conversation_id = ${conversationId} and turn = ${turn} and id = ${id}`;

/** Changes nothing once another worker has taken the push over. */
const updateHeld = (push: Push) =>
  query.updateTable('outbox').where(matches(push)).where('attempts', '=', push.attempts);

const deletePush = statement((push: Push) => query.deleteFrom('outbox').where(matches(push)));
const postponePush = statement((push: Push & { ms: number }) =>
  updateHeld(push).set({ error: push.error, due_at: after(push.ms) }),
);
const abandonPush = statement((push: Push) => updateHeld(push).set({ error: push.error, due_at: null, abandoned: 1 }));

const deleteAbandoned = statement(({ id }: { id: string }) =>
  query.deleteFrom('outbox').where('conversation_id', '=', id).where('abandoned', '=', 1).returning('id'),
);

const toPush = (row: Omit<Tables['outbox'], 'body' | 'due_at' | 'place'>): Push => ({
  id: row.id,
  conversationId: row.conversation_id,
  turn: row.turn,
  assistant: unlessTopLevel(row.assistant),
  channel: row.channel,
  at: Math.round(row.at),
  attempts: row.attempts,
  error: unlessNull(row.error),
  abandoned: row.abandoned === 1 || undefined,
});

export async function addPush(
  tx: Transaction,
  { conversationId, turn, reply, conversation: { assistant = TOP_LEVEL } }: Commit,
  { channel, address }: { channel: string; address: string },
): Promise<void> {
  const body = JSON.stringify({ address, reply });
  await tx.run(insertPush({ conversationId, turn, place: 0, assistant, channel, id: `msg_${randomUUID()}`, body }));
  await advance(tx, { conversationId, assistant, channel });
}

export async function addAlerts(
  tx: Transaction,
  { reasons, ...line }: Pick<Push, 'conversationId' | 'turn'> & Target & { reasons: Reason[] },
): Promise<void> {
  for (const reason of reasons) {
    const body = JSON.stringify({ conversationId: line.conversationId, reason });
    await tx.run(insertPush({ ...line, place: 1 + REASONS.indexOf(reason), id: `msg_${randomUUID()}`, body }));
    await advance(tx, line);
  }
}

async function advance(tx: Transaction, line: Line) {
  await tx.run(makeOldestDue(line));
  tx.wake(topicOf({ assistant: line.assistant ?? TOP_LEVEL, channel: line.channel }));
}

export function createOutbox(db: Database, assistant: string): Outbox {
  const end = (push: Push, how: typeof deletePush | typeof abandonPush) =>
    db.write(async (tx) => {
      await lock(tx, push.conversationId);
      await tx.run<unknown>(how(push));
      await advance(tx, push);
    });

  return {
    watch: (channel, wake) => db.watch(topicOf({ assistant, channel }), wake),
    nextDue: async (channel) => (await db.read(selectNextDue({ assistant, channel })))[0]?.wait,
    async take(channel, options) {
      const rows = await db.write((tx) => tx.run(leaseDue({ assistant, channel, ...options })));
      return rows.map((row) => ({ ...toPush(row), body: row.body }));
    },
    delivered: (push) => end(push, deletePush),
    abandon: (push) => end(push, abandonPush),
    alert: ({ conversationId, turn }, channel) =>
      db.write(async (tx) => {
        if (!(await lock(tx, conversationId))) return;
        await addAlerts(tx, { conversationId, turn, assistant, channel, reasons: ['failing_push'] });
      }),
    dismiss: async (id) => (await db.write((tx) => tx.run(deleteAbandoned({ id })))).length,
    async postpone(push, ms) {
      await db.write((tx) => tx.run(postponePush({ ...push, ms })));
    },
    async list({ conversationId, assistant: only, limit }) {
      let found = query
        .selectFrom('outbox')
        .select(['id', 'conversation_id', 'turn', 'assistant', 'channel', 'at', 'attempts', 'error', 'abandoned']);
      if (conversationId !== undefined) found = found.where('conversation_id', '=', conversationId);
      if (only !== undefined) found = found.where('assistant', '=', only);
      return (await db.read(found.orderBy('at').orderBy('turn').limit(limit).compile())).map(toPush);
    },
  };
}
