import { sql } from 'kysely';
import { topicOf } from './events.js';
import { lock } from './lock.js';
import type { Database, Transaction } from './sql/database.js';
import { NOW, query, statement } from './sql/statement.js';
import type { Interrupt } from './store.js';

/** An interrupt only runs ahead of its signal. If the signal was never sent, it must not stop turns for ever. */
const LIFETIME_MS = 30_000;

export const LAPSED_BEFORE = sql<number>`${NOW} - ${sql.lit(LIFETIME_MS)}`;

/** For a left join on `conversation_id`. */
export const liveInterrupts = query
  .selectFrom('interrupts')
  .select(['conversation_id', 'kind as interrupt_kind', 'message_id as interrupt_id'])
  .where('at', '>=', LAPSED_BEFORE)
  .as('interrupt');

export const toInterrupt = (row: { interrupt_kind: Interrupt['kind'] | null; interrupt_id: string | null }) =>
  row.interrupt_kind && row.interrupt_id ? { kind: row.interrupt_kind, messageId: row.interrupt_id } : undefined;

type Message = { id: string; messageId: string };

const selectHandled = statement(({ id, messageId }: Message) =>
  query.selectFrom('handled').select('turn').where('conversation_id', '=', id).where('message_id', '=', messageId),
);

const upsertInterrupt = statement(({ id, kind, messageId }: Message & Interrupt) =>
  query
    .insertInto('interrupts')
    .values({ conversation_id: id, kind, message_id: messageId, at: NOW })
    .onConflict((conflict) =>
      conflict
        .column('conversation_id')
        .doUpdateSet({ kind, message_id: messageId, at: NOW })
        .where((row) =>
          row.or([
            row('interrupts.kind', '=', 'steer'),
            row('excluded.kind', '=', 'cancel'),
            row('interrupts.at', '<', LAPSED_BEFORE),
          ]),
        ),
    ),
);

const deleteInterrupt = statement(({ id, messageId }: Message) =>
  query.deleteFrom('interrupts').where('conversation_id', '=', id).where('message_id', '=', messageId),
);

/** The conversation need not exist yet: its first message may still be on the way. */
export const interrupt = (db: Database, id: string, { kind, messageId }: Interrupt) =>
  db.write(async (tx) => {
    await lock(tx, id);
    const [handled] = await tx.run(selectHandled({ id, messageId }));
    if (handled) return;
    await tx.run(upsertInterrupt({ id, kind, messageId }));
    tx.wake(topicOf(id));
  });

export const dropInterrupt = (tx: Transaction, message: Message) => tx.run(deleteInterrupt(message));
