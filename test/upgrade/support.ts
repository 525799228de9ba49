import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { onTestFinished } from 'vitest';
import { connect, temporalSettings } from '../../client/index.js';
import { openTemporal } from '../../client/workflows.js';
import { openStore, type StoreLocation } from '../../store/open.js';
import { parseConfig } from '../../support/load-config.js';
import { startWorker } from '../../workers/index.js';
import { completeLapsed, createSweep } from '../../workers/restarts.js';
import { askPostgres } from '../store/stores.js';
import { eventually, type StageOptions, setting } from '../support/index.js';

type World = Awaited<ReturnType<typeof setting>>;

export const newKey = () => randomBytes(32).toString('base64');

/** A setting with encrypted histories, on the database of `place`. */
export async function worldAt({ url }: Partial<StoreLocation>, config?: StageOptions['config']) {
  const world = await setting({ config, env: { ERRAND_STORE: url, ERRAND_ENCRYPTION_KEY: newKey() } });
  onTestFinished(world.stop);
  return world;
}

/** Today's store and client, with no worker yet. */
export async function openToday(world: World) {
  const url = world.env.ERRAND_STORE;
  const temporal = temporalSettings(world.env);
  const store = await openStore({ dataDir: world.dataDir, url });
  const [errand, client] = await Promise.all([connect({ store, temporal }), openTemporal(temporal)]);
  world.owned({ stop: () => Promise.all([errand.close(), client.connection.close()]).then(store.close) });
  const backends = { store, client, temporal };
  const config = parseConfig(world.written, world.dir, world.env);

  return {
    ...backends,
    errand,
    said: async (id: string) =>
      (await errand.transcript(id)).messages.filter(({ role }) => role === 'user').map(({ text }) => text),
    startWorker: async () => world.owned(await startWorker({ config, store, temporal })),
    /** Sweeps without a worker's pauses, until `done`. */
    sweepUntil: (done: () => Promise<unknown>) =>
      eventually(() => completeLapsed(backends).then(createSweep(backends)).then(done)),
    async lapseLeases() {
      const sql = 'update restarts set leased_at = 0';
      if (url) return void (await askPostgres(sql, url));
      const db = new Sqlite(join(world.dataDir, 'errand.db'));
      db.exec(`pragma busy_timeout = 5000; ${sql}`);
      db.close();
    },
  };
}

type Today = Awaited<ReturnType<typeof openToday>>;

export const STAGES = ['terminate', 'fetchHistory', 'startWorkflowExecution', 'finish'] as const;

/** Backends whose worker dies just before it would do this. */
export function dyingAt(stage: (typeof STAGES)[number], { store, client, temporal }: Today) {
  const mortal = (base: object) =>
    Object.assign(Object.create(base), { [stage]: () => Promise.reject(new Error('Killed')) });
  return {
    temporal,
    store: { ...store, restarts: mortal(store.restarts) },
    client: {
      options: client.options,
      workflowService: mortal(client.workflowService),
      getHandle: (workflowId: string, runId: string) => mortal(client.getHandle(workflowId, runId)),
    },
  };
}
