// The store's database as chaos meets it: something to lock and, for Postgres, to crash.
import { execFile, execFileSync } from 'node:child_process';
import { chownSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import Sqlite from 'libsql';
import pg from 'pg';
import { eventually, freePort, makeFolder } from '../../test/support/index.js';

/** Debian keeps Postgres's server programs here, off the PATH. */
const DEBIAN_POSTGRES = '/usr/lib/postgresql';

export interface Database {
  url?: string;
  /** Keeps every writer out for `ms`. */
  lock(ms: number): Promise<void>;
  restart?(): Promise<void>;
  /** Of its tables and indexes, with the room that deleted rows have left. */
  bytes(): Promise<number>;
  stop(): Promise<void>;
}

export const sqliteIn = (dataDir: string): Database => ({
  async lock(ms) {
    const db = new Sqlite(join(dataDir, 'errand.db'));
    await eventually(() => Boolean(db.exec('begin immediate') ?? true));
    await sleep(ms);
    db.exec('rollback');
    db.close();
  },
  async bytes() {
    const db = new Sqlite(join(dataDir, 'errand.db'));
    const row = db.prepare('select page_count * page_size as bytes from pragma_page_count, pragma_page_size').get();
    db.close();
    return (row as { bytes: number }).bytes;
  },
  stop: async () => {},
});

/** A throwaway server on loopback. */
export async function startPostgres(): Promise<Database> {
  const { dir, remove } = makeFolder();
  // Postgres refuses to run as root.
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'postgres']));
  const owner = process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
  if (owner) chownSync(dir, owner.uid, owner.gid);
  const [version] = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES).sort().reverse() : [];
  const bin = version ? join(DEBIAN_POSTGRES, version, 'bin') : '';
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(bin, program), ['--pgdata', 'data', ...args], { cwd: dir, ...owner });

  const port = await freePort();
  const url = `postgres://errand@127.0.0.1:${port}/postgres`;
  const start = () => run('pg_ctl', 'start', '--wait', '--log=log', `--options=-h 127.0.0.1 -p ${port} -k ${dir}`);
  const crash = () => run('pg_ctl', 'stop', '--mode=immediate');
  await run('initdb', '--username=errand', '--auth=trust', '--encoding=UTF8', '--no-sync');
  await start();

  return {
    url,
    async lock(ms) {
      const client = new pg.Client(url);
      await client.connect();
      await client.query('begin; lock table conversations in exclusive mode');
      await sleep(ms);
      await client.end();
    },
    async bytes() {
      const client = new pg.Client(url);
      await client.connect();
      const { rows } = await client.query('select pg_database_size(current_database()) as bytes');
      await client.end();
      return Number(rows[0].bytes);
    },
    restart: async () => void (await crash().then(start)),
    stop: () => crash().then(remove, remove),
  };
}
