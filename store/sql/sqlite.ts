import { closeSync, type FSWatcher, mkdirSync, openSync, unlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { messageOf } from '../../support/errors.js';
import { log } from '../../support/log.js';
import { createSlots, withSlot } from '../../support/slots.js';
import { codeOf, type Engine, type Execute, patiently } from './engine.js';

/** The longest that a lock held by another process may stall the event loop. */
const BUSY_TIMEOUT_MS = 5;

const isBusy = (error: unknown) => codeOf(error).startsWith('SQLITE_BUSY');

export async function openSqlite(dataDir: string): Promise<Engine> {
  const wakeDir = join(dataDir, 'wake');
  mkdirSync(wakeDir, { recursive: true, mode: 0o700 });
  const db = new Sqlite(createPrivately(join(dataDir, 'errand.db')), { timeout: BUSY_TIMEOUT_MS });
  const setUp = 'pragma journal_mode = wal; pragma synchronous = normal; pragma secure_delete = on';
  await patiently(async () => db.exec(setUp), isBusy);

  // Writers keep their order, and one that waits for another process leaves the connection to readers.
  const writersTurn = createSlots(1);
  const connection = createSlots(1);
  // On a closed connection, libsql can abort the process.
  const refuse = () => Promise.reject(new Error('The store has been closed.'));
  const whenFree = <Result>(work: () => Promise<Result>, since?: number) =>
    patiently(() => withSlot(connection, () => (db.open ? work() : refuse())), isBusy, since);
  let watcher: FSWatcher | undefined;

  const prepared = new Map<string, Sqlite.Statement>();
  const execute: Execute = async (sql, parameters) => {
    // SQLite has no row locks, and needs none: a transaction is its only writer.
    const statement = prepared.get(sql) ?? db.prepare(sql.replace(/ for update$/, ''));
    prepared.set(sql, statement);
    return statement.all(parameters) as Record<string, unknown>[];
  };

  async function transact<Result>(work: () => Promise<Result>, durable: boolean) {
    if (durable) db.exec('pragma synchronous = full');
    try {
      db.exec('begin immediate');
      const result = await work();
      db.exec('commit');
      return result;
    } finally {
      if (db.inTransaction) db.exec('rollback');
      if (durable) db.exec('pragma synchronous = normal');
    }
  }

  const emptyLog = () =>
    whenFree(async () => {
      const [checkpoint] = await execute('pragma wal_checkpoint(truncate)', []);
      if (checkpoint?.busy) throw new Sqlite.SqliteError('database is locked', 'SQLITE_BUSY');
    });

  return {
    name: 'sqlite',
    read: (sql, parameters) => whenFree(() => execute(sql, parameters)),
    async write(work, durable) {
      const since = Date.now();
      const words = new Set<string>();
      const attempt = () => transact(() => work({ execute, announce: (word) => words.add(word) }), durable);
      const result = await withSlot(writersTurn, () => whenFree(attempt, since));
      for (const word of words) flash(join(wakeDir, word));
      return result;
    },
    listen(hear) {
      try {
        watcher = watch(wakeDir, (_, word) => hear(word ?? undefined)).on('error', warnOfDelay);
        watcher.unref();
      } catch (error) {
        warnOfDelay(error);
      }
    },
    async scrub() {
      // `secure_delete` misses the copies that rows leave behind when they move between pages.
      await whenFree(async () => db.exec('vacuum'));
      await emptyLog();
    },
    emptyLog,
    close: () =>
      withSlot(writersTurn, () =>
        withSlot(connection, async () => {
          watcher?.close();
          prepared.clear();
          db.close();
        }),
      ),
  };
}

/** SQLite gives its other files the mode of this one. Opening an existing one here would drop this process's locks. */
function createPrivately(path: string): string {
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
  return path;
}

/** A file that comes and goes tells its name to every process that watches the folder. */
function flash(path: string): void {
  try {
    closeSync(openSync(path, 'w', 0o600));
    unlinkSync(path);
  } catch (error) {
    warnOfDelay(error);
  }
}

function warnOfDelay(error: unknown): void {
  log.warn({ error: messageOf(error) }, 'Processes on this store cannot wake each other, so replies will be late');
}
