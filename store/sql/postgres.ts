import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { messageOf, UsageError } from '../../support/errors.js';
import { log } from '../../support/log.js';
import { codeOf, type Engine, type Execute, patiently } from './engine.js';

const CHANNEL = 'errand';
const RECONNECT_MS = 250;
/** A frozen worker must not keep a conversation locked. PgBouncer would refuse the timeout as a startup parameter. */
const BEGIN = 'begin isolation level read committed; set local idle_in_transaction_session_timeout = 5000';

/** A lost connection, a server that is stopping, starting or full, a deadlock, or a transaction that was left idle. */
const PASSING_CODES = /^(08|57P0|53300|40P01|25P03|ECONNRE|EPIPE|ETIMEDOUT)/;
const passes = (error: unknown) =>
  PASSING_CODES.test(codeOf(error)) || /Connection terminated|not queryable/.test(messageOf(error));

/** The next query on a broken connection reports the fault. With no listener, the event would end the process. */
const ignore = () => {};

export async function openPostgres(url: string): Promise<Engine> {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const settings: pg.ClientConfig = {
    connectionString: url,
    types,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    connectionTimeoutMillis: 10_000,
  };
  const pool = new pg.Pool(settings).on('error', ignore).on('connect', (client) => client.on('error', ignore));
  // Not patiently: a wrong address should be reported at once.
  await checkOwnSessions(pool).catch(async (error: unknown) => {
    await pool.end();
    throw error;
  });
  const closing = new AbortController();

  async function withClient<Result>(work: (client: pg.PoolClient) => Promise<Result>) {
    const client = await pool.connect();
    try {
      const result = await work(client);
      client.release();
      return result;
    } catch (error) {
      // Closing the connection also rolls back.
      client.release(true);
      throw error;
    }
  }

  return {
    name: 'postgres',
    read: (sql, parameters) => patiently(() => withClient((client) => executeOn(client)(sql, parameters)), passes),
    write(work) {
      // A commit that got no answer may have happened, so it is never tried again.
      let committing = false;
      const attempt = () =>
        withClient(async (client) => {
          let notices = '';
          const announce = (word: string) => {
            notices += `notify ${CHANNEL}, ${client.escapeLiteral(word)}; `;
          };
          await client.query(BEGIN);
          const result = await work({ execute: executeOn(client), announce });
          committing = true;
          await client.query(`${notices}commit`);
          return result;
        });
      return patiently(attempt, (error) => !committing && passes(error));
    },
    listen: (hear) => void keepListening(settings, hear, closing.signal),
    // Postgres reuses the space of deleted rows after its own vacuum, and has no way to overwrite it sooner.
    scrub: async () => {},
    async close() {
      if (closing.signal.aborted) return;
      closing.abort();
      await pool.end();
    },
  };
}

/**
 * A pooler in transaction mode passes one session of Postgres from client to client, so `listen` hears nothing and
 * prepared statements get lost. It shows when a second client takes the first one's session, or the first gets another.
 */
async function checkOwnSessions(pool: pg.Pool): Promise<void> {
  const clients: pg.PoolClient[] = [];
  const connect = async () => {
    const client = await pool.connect();
    clients.push(client);
    return client;
  };
  const sessionOf = async (client: pg.PoolClient) => (await client.query('select pg_backend_pid() as id')).rows[0].id;
  try {
    const [first, second] = [await connect(), await connect()];
    const session = await sessionOf(first);
    await second.query('begin');
    const isShared = (await sessionOf(second)) === session || (await sessionOf(first)) !== session;
    await second.query('rollback');
    if (isShared) {
      throw new UsageError(
        'It is behind a pooler in transaction mode, where LISTEN hears nothing. ' +
          'Connect to Postgres directly, or set pool_mode = session for this database.',
      );
    }
  } finally {
    for (const client of clients) client.release();
  }
}

/** A named query is parsed and planned once for each connection. */
const executeOn =
  (client: pg.PoolClient): Execute =>
  async (text, values) =>
    (await client.query({ name: hash('sha1', text), text, values })).rows;

async function keepListening(settings: pg.ClientConfig, hear: (word?: string) => void, signal: AbortSignal) {
  while (!signal.aborted) {
    const client = new pg.Client(settings).on('error', ignore).on('notification', ({ payload }) => hear(payload));
    const ended = new Promise((resolve) => client.once('end', resolve));
    const end = () => client.end();
    signal.addEventListener('abort', end);
    try {
      await client.connect();
      await client.query(`listen ${CHANNEL}`);
      hear();
      await ended;
      if (!signal.aborted) log.warn('Lost the connection to Postgres; reconnecting');
    } catch {
      await end();
    }
    signal.removeEventListener('abort', end);
    await sleep(RECONNECT_MS, undefined, { ref: false });
  }
}
