// The record of each conversation that is being restarted. While it stands, no run of that conversation may begin, so
// that a run which a new signal starts cannot overtake the signals of the old one.
import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { barRun, isBarred } from './forget.js';
import type { Database, Transaction } from './sql/database.js';
import { NOW, query, statement } from './sql/statement.js';
import type { Tables } from './sql/tables.js';
import type { Restart, Restarts } from './store.js';

/** A restart takes milliseconds. One that has not moved for this long is left to any worker. */
const LEASE_MS = 10_000;
const LAPSED = sql<boolean>`leased_at < ${NOW} - ${sql.lit(LEASE_MS)}`;

type Row = Tables['restarts'];
type Held = Pick<Row, 'id' | 'token'>;

const insertRestart = statement(({ id, task_queue, token, run_ids }: Held & Pick<Row, 'task_queue' | 'run_ids'>) =>
  query
    .insertInto('restarts')
    .values({ id, task_queue, token, run_ids, leased_at: NOW, forgotten: 0 })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll(),
);

const updateRuns = statement(({ id, token, run_ids }: Held & Pick<Row, 'run_ids'>) =>
  query
    .updateTable('restarts')
    .set({ run_ids, leased_at: NOW })
    .where('id', '=', id)
    .where('token', '=', token)
    .where('forgotten', '=', 0)
    .returningAll(),
);

const takeLapsed = statement(({ task_queue, token }: Pick<Row, 'task_queue' | 'token'>) =>
  query
    .updateTable('restarts')
    .set({ token, leased_at: NOW })
    .where('task_queue', '=', task_queue)
    .where(LAPSED)
    .returningAll(),
);

const deleteRestart = statement(({ id, token, forgotten }: Held & Pick<Row, 'forgotten'>) =>
  query.deleteFrom('restarts').where('id', '=', id).where('token', '=', token).where('forgotten', '=', forgotten),
);

const selectRestart = statement(({ id }: { id: string }) =>
  query.selectFrom('restarts').select('id').where('id', '=', id),
);

export const isRestarting = async (tx: Transaction, id: string) => (await tx.run(selectRestart({ id }))).length > 0;

const toRestart = ({ id, token, run_ids, forgotten }: Row): Restart => ({
  conversationId: id,
  token,
  runIds: JSON.parse(run_ids),
  forgotten: forgotten === 1,
});

// A run is terminated straight after it is recorded, so the record must survive power loss.
const DURABLE = { durable: true };

export const createRestarts = (db: Database): Restarts => ({
  begin: (id, { runId, taskQueue }) =>
    db.write(async (tx) => {
      // The record first: on Postgres it makes two workers that begin together take turns.
      const token = randomUUID();
      const [row] = await tx.run(insertRestart({ id, task_queue: taskQueue, token, run_ids: JSON.stringify([runId]) }));
      if (!row) return undefined;
      if (await isBarred(tx, runId)) return void (await tx.run(deleteRestart({ id, token, forgotten: 0 })));
      await tx.run(barRun({ runId }));
      return toRestart(row);
    }, DURABLE),

  add: ({ conversationId: id, token, runIds }, runId) =>
    db.write(async (tx) => {
      const [row] = await tx.run(updateRuns({ id, token, run_ids: JSON.stringify([...runIds, runId]) }));
      if (row) await tx.run(barRun({ runId }));
      return row && toRestart(row);
    }, DURABLE),

  async finish({ conversationId: id, token, forgotten }) {
    await db.write((tx) => tx.run(deleteRestart({ id, token, forgotten: forgotten ? 1 : 0 })));
  },

  takeOver: async (taskQueue) =>
    (await db.write((tx) => tx.run(takeLapsed({ task_queue: taskQueue, token: randomUUID() })))).map(toRestart),

  async bar(runId) {
    await db.write((tx) => tx.run(barRun({ runId })));
  },

  isBarred: (runId) => isBarred({ run: db.read }, runId),
});
