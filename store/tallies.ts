// A commit only appends its tallies, so that no two turns wait for one row. Pruning merges them by the hour.
import { sql } from 'kysely';
import type { Tally } from '../protocol/tally.js';
import type { Database, Transaction } from './sql/database.js';
import { query, statement } from './sql/statement.js';
import type { Tables } from './sql/tables.js';
import type { Tallies } from './store.js';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** Tallies keep their exact time for this long. */
const EXACT_MS = 2 * HOUR_MS;
const KEPT_MS = 400 * DAY_MS;
const MERGED_AT_ONCE = 2000;

type Row = Tables['tallies'];

const insertTally = statement(({ at, merged, assistant, name, tool, parameter, count, amount }: Row) =>
  query.insertInto('tallies').values({ at, merged, assistant, name, tool, parameter, count, amount }),
);

export async function addTallies(tx: Transaction, assistant: string, tallies: Tally[]): Promise<void> {
  const at = Date.now();
  for (const { name, tool = '', parameter = '', count = 1, amount = 0 } of tallies) {
    await tx.run(insertTally({ at, merged: 0, assistant, name, tool, parameter, count, amount }));
  }
}

/** Merges one batch of old tallies. False once none is left. */
export async function mergeTallies(tx: Transaction, now: number): Promise<boolean> {
  await tx.exclude('merging tallies');
  await tx.run(
    query
      .deleteFrom('tallies')
      .where('at', '<', now - KEPT_MS)
      .compile(),
  );
  const unmerged = sql<boolean>`merged = 0 and at < ${now - EXACT_MS}`;
  const batch = query.selectFrom('tallies').select('at').where(unmerged).orderBy('at').limit(MERGED_AT_ONCE);
  const rows = await tx.run(
    query.deleteFrom('tallies').where(unmerged).where('at', 'in', batch).returningAll().compile(),
  );

  const hours = new Map<string, Row>();
  for (const row of rows) {
    const at = row.at - (row.at % HOUR_MS);
    const key = JSON.stringify([at, row.assistant, row.name, row.tool, row.parameter]);
    const { count = 0, amount = 0 } = hours.get(key) ?? {};
    hours.set(key, { ...row, at, merged: 1, count: count + row.count, amount: amount + row.amount });
  }
  for (const hour of hours.values()) await tx.run(insertTally(hour));
  return rows.length > 0;
}

export const createTallies = (db: Database): Tallies => ({
  sums({ since, assistant }) {
    const day = sql<number>`at / ${sql.lit(DAY_MS)} * ${sql.lit(DAY_MS)}`;
    let found = query
      .selectFrom('tallies')
      .select([day.as('day'), 'assistant', 'name', 'tool', 'parameter'])
      .select([sql<number>`sum(count)`.as('count'), sql<number>`sum(amount)`.as('amount')])
      .where('at', '>=', Math.floor(since))
      .groupBy([day, 'assistant', 'name', 'tool', 'parameter']);
    if (assistant !== undefined) found = found.where('assistant', '=', assistant);
    return db.read(found.compile());
  },
});
