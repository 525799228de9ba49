// Under `errand dev`, Temporal's histories are in the data folder, so `forget` must clear that file too.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import type { TemporalSettings } from '../../client/temporal.js';
import { namesTemporal } from '../../support/temporal-env.js';
import type { Context } from '../context.js';
import { leaveNote, readNote } from '../temporal/note.js';
import { startTemporal } from '../temporal/start.js';

const BUSY_TIMEOUT_MS = 30_000;

/** The server that has this deployment's histories. `scrub` is given if they are in the data folder. */
export async function temporalToErase(context: Context): Promise<{ temporal: TemporalSettings; scrub?(): void }> {
  const { dataDir, defer } = context;
  const database = join(dataDir, 'temporal.db');
  const running = await readNote(dataDir);
  const given = namesTemporal() && (await context.temporal()).address;
  if (!existsSync(database) || (given && given !== running?.address)) return { temporal: await context.temporal() };

  // With `dev` stopped, whatever answers at Temporal's usual address is another server.
  if (!running) {
    const server = await startTemporal({ database, namespace: process.env.TEMPORAL_NAMESPACE });
    defer(server.stop);
    defer(await leaveNote(dataDir, { address: server.address }));
  }
  return { temporal: await context.temporal(), scrub: () => scrub(database) };
}

/**
 * SQLite keeps deleted rows in the gaps of its pages, in free pages and in its log. Ours cannot `vacuum` this file,
 * whose visibility tables use a dialect that it refuses, so it rewrites the other tables, which hold all the payloads.
 */
function scrub(database: string): void {
  const db = new Sqlite(database);
  try {
    db.exec(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}; pragma secure_delete = on; pragma temp_store = memory`);
    const tables = db.prepare(`select name from sqlite_schema where type = 'table'`).pluck().all() as string[];
    db.exec('begin immediate');
    for (const table of tables.filter((name) => !/^(sqlite_|executions_visibility)|search_attributes/.test(name))) {
      db.exec(`create temp table kept as select * from "${table}"; delete from "${table}";
        insert into "${table}" select * from kept; drop table kept`);
    }
    // Taking up every free page, and freeing it again, overwrites them.
    db.exec(`create table filler as with recursive page(n) as (
        select 1 union all select n + 1 from page where n < (select freelist_count from pragma_freelist_count))
      select zeroblob((select page_size from pragma_page_size)) from page; drop table filler; commit`);
    db.exec('pragma wal_checkpoint(truncate)');
  } finally {
    db.close();
  }
}
