// Every change to a conversation begins by locking its row. So changes happen one at a time, events are numbered in
// the order in which they become visible, and nothing is written for a conversation that has been erased.
import type { Transaction } from './sql/database.js';
import { query, statement } from './sql/statement.js';
import type { Tables } from './sql/tables.js';

export type Locked = Pick<Tables['conversations'], 'id' | 'turn' | 'committed_seq' | 'cache_epoch'>;

const selectLocked = statement(({ id }: { id: string }) =>
  query
    .selectFrom('conversations')
    .select(['id', 'turn', 'committed_seq', 'cache_epoch'])
    .where('id', '=', id)
    .forUpdate(),
);

/** `undefined` if there is no such conversation, or if it has already committed the turn `during`. */
export async function lock(tx: Transaction, id: string, during = Infinity): Promise<Locked | undefined> {
  const [row] = await tx.run(selectLocked({ id }));
  return row && row.turn < during ? row : undefined;
}
