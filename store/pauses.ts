import type { Database } from './sql/database.js';
import { query } from './sql/statement.js';
import type { Pauses } from './store.js';

const selectPaused = query.selectFrom('pauses').select('tool').orderBy('tool').compile();

export const createPauses = (db: Database): Pauses => ({
  async set(tool, paused) {
    const pause = query
      .insertInto('pauses')
      .values({ tool })
      .onConflict((conflict) => conflict.doNothing());
    const resume = query.deleteFrom('pauses').where('tool', '=', tool);
    await db.write((tx) => tx.run<unknown>((paused ? pause : resume).compile()), { durable: true });
  },

  all: async () => (await db.read(selectPaused)).map(({ tool }) => tool),
});
