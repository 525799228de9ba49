import { sql } from 'kysely';
import type { Database } from './sql/database.js';
import { query, statement } from './sql/statement.js';

// SQLite skips an update that changes no byte, and would then not notice a full disk.
const flip = statement(() => query.updateTable('store').set({ version: sql`-version` }));

/** Probes that overlap share one write, since anyone may ask for a gateway's health. */
export function createProbe(db: Database): () => Promise<void> {
  let running: Promise<void> | undefined;
  const write = () =>
    db.write(async (tx) => {
      await tx.run(flip({}));
      await tx.run(flip({}));
    });
  return () => (running ??= write().finally(() => (running = undefined)));
}
