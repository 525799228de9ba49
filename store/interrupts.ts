import { sql } from 'kysely';
import { topicOf } from './events.js';
import { lock } from './lock.js';
import type { Database, Transaction } from './sql/database.js';
import { NOW, query, statement, unlessNull } from './sql/statement.js';
import type { Interrupt } from './store.js';

/** An interrupt only runs ahead of its signal. If the signal was never sent, it must not stop turns for ever. */
const LIFETIME_MS = 30_000;

export const LAPSED_BEFORE = sql<number>`${NOW} - ${sql.lit(LIFETIME_MS)}`;

/** For a left join on `conversation_id`. */
export const liveInterrupts = query
  .selectFrom('interrupts')
  .select(['conversation_id', 'kind as interrupt_kind', 'message_id as interrupt_id', 'only_turn'])
  .where('at', '>=', LAPSED_BEFORE)
  .as('interrupt');

type Joined = { interrupt_kind: Interrupt['kind'] | null; interrupt_id: string | null; only_turn: number | null };

export const toInterrupt = ({ interrupt_kind: kind, interrupt_id: messageId, only_turn }: Joined) =>
  kind && messageId ? { kind, messageId, onlyTurn: unlessNull(only_turn) } : undefined;

type Message = { id: string; messageId: string };

const selectHandled = statement(({ id, messageId }: Message) =>
  query.selectFrom('handled').select('turn').where('conversation_id', '=', id).where('message_id', '=', messageId),
);

const upsertInterrupt = statement(({ id, kind, messageId, onlyTurn }: Message & Interrupt) =>
  query
    .insertInto('interrupts')
    .values({ conversation_id: id, kind, message_id: messageId, at: NOW, only_turn: onlyTurn })
    .onConflict((conflict) =>
      conflict
        .column('conversation_id')
        .doUpdateSet({ kind, message_id: messageId, at: NOW, only_turn: onlyTurn })
        .where((row) =>
          row.or([
            row('interrupts.kind', '=', 'steer'),
            row.and([row('excluded.kind', '=', 'cancel'), row('excluded.only_turn', 'is', null)]),
            row.and([row('excluded.kind', '=', 'cancel'), row('interrupts.only_turn', 'is not', null)]),
            row('interrupts.at', '<', LAPSED_BEFORE),
          ]),
        ),
    ),
);

const deleteInterrupt = statement(({ id, messageId }: Message) =>
  query.deleteFrom('interrupts').where('conversation_id', '=', id).where('message_id', '=', messageId),
);

/** The conversation need not exist yet: its first message may still be on the way. */
export const interrupt = (db: Database, id: string, { kind, messageId, onlyTurn }: Interrupt) =>
  db.write(async (tx) => {
    await lock(tx, id);
    const [handled] = await tx.run(selectHandled({ id, messageId }));
    if (handled) return;
    await tx.run(upsertInterrupt({ id, kind, messageId, onlyTurn }));
    tx.wake(topicOf(id));
  });

export const dropInterrupt = (tx: Transaction, message: Message) => tx.run(deleteInterrupt(message));
