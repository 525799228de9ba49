import type { Database } from './sql/database.js';
import { query, statement } from './sql/statement.js';
import type { Pauses } from './store.js';

const paused = query.selectFrom('paused_tools').select(['assistant', 'tool']).orderBy('assistant').orderBy('tool');

const selectPaused = statement(({ assistant }: { assistant: string }) => paused.where('assistant', '=', assistant));

export const createPauses = (db: Database, assistant: string): Pauses => ({
  async set(tool, isPaused) {
    const pause = query
      .insertInto('paused_tools')
      .values({ assistant, tool })
      .onConflict((conflict) => conflict.doNothing());
    const resume = query.deleteFrom('paused_tools').where('assistant', '=', assistant).where('tool', '=', tool);
    await db.write((tx) => tx.run<unknown>((isPaused ? pause : resume).compile()), { durable: true });
  },

  all: async () => (await db.read(selectPaused({ assistant }))).map(({ tool }) => tool),
  ofEveryAssistant: () => db.read(paused.compile()),
});
