import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'libsql';
import { describe, expect, it } from 'vitest';
import { openStore } from '../../store/open.js';
import { freePort } from '../support/http.js';
import {
  askPostgres,
  commit,
  nextWake,
  onEachDatabase,
  open,
  POSTGRES,
  postgresPlace,
  sqlitePlace,
  withoutSafetyNet,
} from './stores.js';

const sqliteIn = (dataDir: string) => new Sqlite(join(dataDir, 'errand.db'));

onEachDatabase(({ place }) => {
  it('is created once when several start together, and keeps its id and contents', async () => {
    const shared = await place();
    const stores = await Promise.all(Array.from({ length: 5 }, () => openStore(shared)));
    await commit(stores[0], 1);
    await Promise.all(stores.map((store) => store.close()));
    const reopened = await open(shared);
    expect(stores.map(({ id }) => id)).toEqual(Array(5).fill(reopened.id));
    expect((await reopened.conversations.look('c')).conversation?.turn).toBe(1);
    expect((await open(await place())).id).not.toBe(reopened.id);
  });

  it('refuses a store from a newer release', async () => {
    const shared = await place();
    await open(shared);
    const upgrade = 'update store set version = version + 1';
    if (shared.url) await askPostgres(upgrade, shared.url);
    else sqliteIn(shared.dataDir).exec(upgrade);
    await expect(openStore(shared)).rejects.toThrow(/newer release.*Upgrade Errand/);
  });
});

describe('SQLite', () => {
  it('keeps its files from other users', async () => {
    const dataDir = join(sqlitePlace().dataDir, 'new');
    await commit(await open({ dataDir }), 1);
    const modes = ['', 'errand.db', 'errand.db-wal', 'errand.db-shm'].map((name) => statSync(join(dataDir, name)).mode);
    expect(modes.map((mode) => mode & 0o077)).toEqual([0, 0, 0, 0]);
  });

  it('goes on opening and reading while another process holds the lock, and then writes in order', async () => {
    const place = sqlitePlace();
    const store = await open(place);
    await commit(store, 1);
    const other = sqliteIn(place.dataDir);
    other.exec('begin immediate');
    const writes = Promise.all([2, 3, 4].map((turn) => commit(store, turn)));
    await sleep(100);
    expect((await store.conversations.look('c')).conversation?.turn).toBe(1);
    expect((await open(place)).id).toBe(store.id);
    other.exec('commit');
    expect(await writes).toEqual([true, true, true]);
  });

  it('is probed by a write that changes nothing, and that waits for the lock', async () => {
    const place = sqlitePlace();
    const store = await open(place);
    const other = sqliteIn(place.dataDir);
    other.exec('begin immediate');
    const probe = store.probe().then(() => 'written');
    expect(await Promise.race([probe, sleep(100, 'waits')])).toBe('waits');
    other.exec('commit');
    expect([await probe, (await open(place)).id]).toEqual(['written', store.id]);
  });

  it('names the folder if its file is no database', async () => {
    const { dataDir } = sqlitePlace();
    writeFileSync(join(dataDir, 'errand.db'), 'not a database at all, though long enough to have a header');
    await expect(openStore({ dataDir })).rejects.toThrow(`Cannot open the store in ${dataDir}: file is not a database`);
  });
});

describe('Postgres', () => {
  it('explains a bad or unreachable URL without showing its password', async () => {
    for (const url of ['mysql://me:hunter2@127.0.0.1/db', `postgres://me:hunter2@127.0.0.1:${await freePort()}/db`]) {
      const { message } = await openStore({ dataDir: 'unused', url }).catch((error) => error);
      expect(message).toMatch(/ERRAND_STORE.*(must be a URL|ECONNREFUSED)/);
      expect(message).not.toContain('hunter2');
    }
  });

  it.skipIf(!POSTGRES)('works and wakes again after the server has dropped every connection', async () => {
    withoutSafetyNet();
    const place = await postgresPlace();
    const [writer, reader] = await Promise.all([place, place].map(open));
    await nextWake(reader, 'c', () => commit(writer, 1));
    const name = new URL(String(place.url)).searchParams.get('application_name');
    await askPostgres(`select pg_terminate_backend(pid) from pg_stat_activity where application_name = '${name}'`);
    for (const turn of [2, 3]) await nextWake(reader, 'c', () => commit(writer, turn));
    expect((await reader.conversations.look('c')).conversation?.turn).toBe(3);
  });
});
