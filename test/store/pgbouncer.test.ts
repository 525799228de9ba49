import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openStore } from '../../store/open.js';
import { openPostgres } from '../../store/sql/postgres.js';
import { makeFolder } from '../support/folder.js';
import { eventually, freePort } from '../support/http.js';
import { askPostgres, commit, nextWake, open, POSTGRES, withoutSafetyNet } from './stores.js';

// Debian puts it in /usr/sbin.
const env = { PATH: `${process.env.PATH}:/usr/sbin` };
const installed = spawnSync('pgbouncer', ['--version'], { env }).status === 0;

/** An empty schema behind a PgBouncer with these settings. */
async function behindPgBouncer(...settings: string[]) {
  const schema = `test_${randomUUID().replaceAll('-', '')}`;
  await askPostgres(`create schema ${schema}`);
  onTestFinished(async () => void (await askPostgres(`drop schema ${schema} cascade`)));
  const { hostname, port, username, password, pathname } = new URL(String(POSTGRES));
  const listenPort = await freePort();
  const folder = makeFolder();
  onTestFinished(folder.remove);
  const login = `user=${username} ${password && `password=${password}`}`;
  const lines = [
    '[databases]',
    `errand = host=${hostname} port=${port || 5432} dbname=${pathname.slice(1)} ${login} connect_query='set search_path = ${schema}'`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${listenPort}`,
    'unix_socket_dir =',
    'auth_type = any',
    // The usual `discard all` would also forget this test's schema.
    'server_reset_query = deallocate all; unlisten *',
    ...settings,
  ];
  const file = folder.write('pgbouncer.ini', lines.join('\n'));
  chmodSync(folder.dir, 0o755);
  const notRoot = process.getuid?.() === 0 ? ['--user', 'nobody'] : [];
  const pooler = spawn('pgbouncer', [...notRoot, file], { env, stdio: 'ignore' });
  onTestFinished(async () => void (await (pooler.kill('SIGKILL') && once(pooler, 'exit'))));
  const url = `postgres://errand@127.0.0.1:${listenPort}/errand`;
  await eventually(() => askPostgres('select 1', url));
  return { dataDir: 'unused', url };
}

describe.skipIf(!POSTGRES || !installed)('behind PgBouncer', () => {
  it('stores a turn and wakes another process in session mode', async () => {
    const place = await behindPgBouncer('pool_mode = session');
    withoutSafetyNet();
    const [writer, reader] = [await open(place), await open(place)];
    // The first wake says only that listening has begun.
    await nextWake(reader, 'c', async () => {});
    await nextWake(reader, 'c', () => commit(writer, 1));
    expect((await reader.conversations.look('c')).conversation?.turn).toBe(1);
  });

  it('still limits how long a transaction may stay idle', async () => {
    const engine = await openPostgres((await behindPgBouncer('pool_mode = session')).url);
    onTestFinished(() => engine.close());
    const rows = await engine.write(({ execute }) => execute('show idle_in_transaction_session_timeout', []), true);
    expect(rows).toEqual([{ idle_in_transaction_session_timeout: '5s' }]);
  });

  it.each(['default_pool_size = 1', 'server_round_robin = 0', 'server_round_robin = 1'])(
    'refuses transaction mode, with %s',
    async (setting) => {
      const place = await behindPgBouncer('pool_mode = transaction', setting);
      // So that the pooler has several sessions to choose from.
      await Promise.all([1, 2, 3].map(() => askPostgres('select pg_sleep(0.05)', place.url)));
      await expect(openStore(place)).rejects.toThrow(/transaction mode.*pool_mode = session/);
    },
  );
});
