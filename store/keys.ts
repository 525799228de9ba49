import type { Database } from './sql/database.js';
import { query, statement } from './sql/statement.js';
import type { WorkerKeys } from './store.js';

const selectKeys = statement(({ taskQueue }: { taskQueue: string }) =>
  query.selectFrom('worker_keys').select('key_ids').where('task_queue', '=', taskQueue),
);

export const createWorkerKeys = (db: Database): WorkerKeys => ({
  async of(taskQueue) {
    const [row] = await db.read(selectKeys({ taskQueue }));
    return row && JSON.parse(row.key_ids);
  },

  async set(taskQueue, keyIds) {
    const key_ids = JSON.stringify(keyIds);
    const upsert = query
      .insertInto('worker_keys')
      .values({ task_queue: taskQueue, key_ids })
      .onConflict((conflict) => conflict.column('task_queue').doUpdateSet({ key_ids }));
    await db.write((tx) => tx.run<unknown>(upsert.compile()));
  },
});
