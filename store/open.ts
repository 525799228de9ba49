import { resolve } from 'node:path';
import { TOP_LEVEL } from '../protocol/assistant.js';
import { createCipher } from '../support/cipher.js';
import { messageOf, UsageError } from '../support/errors.js';
import { createAttachments } from './attachments.js';
import { createCalls } from './calls.js';
import { createConversations } from './conversations.js';
import { createEvents } from './events.js';
import { createJobs } from './jobs.js';
import { createWorkerKeys } from './keys.js';
import { createMemory } from './memory.js';
import { createOutbox } from './outbox.js';
import { createPauses } from './pauses.js';
import { createPrivateValues } from './private-values.js';
import { createProbe } from './probe.js';
import { prune } from './prune.js';
import { createQuotas } from './quotas.js';
import { createRestarts } from './restarts.js';
import { createDatabase } from './sql/database.js';
import { codeOf, type Engine } from './sql/engine.js';
import { migrate } from './sql/migrations.js';
import type { Store } from './store.js';
import { createTallies } from './tallies.js';
import { createTurns } from './turns.js';

export interface StoreLocation {
  /** The folder of the SQLite file. It is created if need be. */
  dataDir: string;
  /** A Postgres URL, to use in place of SQLite. */
  url?: string;
  /** Encrypt private values. Default: `ERRAND_ENCRYPTION_KEY`. */
  keys?: string;
}

export async function openStore({
  dataDir,
  url,
  keys = process.env.ERRAND_ENCRYPTION_KEY,
}: StoreLocation): Promise<Store> {
  const cipher = keys ? createCipher(keys) : undefined;
  let engine: Engine | undefined;
  try {
    engine = await openEngine({ dataDir, url });
    const id = await migrate(engine);
    const db = createDatabase(engine);
    const shared: Omit<Store, 'scopedTo' | 'memory' | 'pauses' | 'outbox'> = {
      id,
      conversations: createConversations(db),
      turns: createTurns(db),
      calls: createCalls(db),
      quotas: createQuotas(db),
      events: createEvents(db),
      attachments: createAttachments(db),
      privateValues: createPrivateValues(db, cipher),
      jobs: createJobs(db),
      tallies: createTallies(db),
      restarts: createRestarts(db),
      workerKeys: createWorkerKeys(db),
      prune: (options) => prune(db, options),
      scrub: db.scrub,
      probe: createProbe(db),
      close: db.close,
    };
    const scopedTo = (assistant: string): Store => ({
      ...shared,
      scopedTo,
      memory: createMemory(db, assistant),
      pauses: createPauses(db, assistant),
      outbox: createOutbox(db, assistant),
    });
    return scopedTo(TOP_LEVEL);
  } catch (cause) {
    await engine?.close();
    // The URL may hold a password.
    const place = url ? 'that ERRAND_STORE names' : `in ${resolve(dataDir)}`;
    throw new UsageError(`Cannot open the store ${place}: ${messageOf(cause) || codeOf(cause)}`, { cause });
  }
}

async function openEngine({ dataDir, url }: StoreLocation): Promise<Engine> {
  if (!url) return (await import('./sql/sqlite.js')).openSqlite(resolve(dataDir));
  if (!/^postgres(ql)?:\/\//.test(url)) throw new UsageError('It must be a URL such as postgres://user@host/errand.');
  return (await import('./sql/postgres.js')).openPostgres(url);
}
