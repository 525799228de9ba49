// Configuration in, running worker out.
import { WorkflowClient } from '@temporalio/client';
import { isSearchable } from '../client/searchable.js';
import type { TemporalSettings } from '../client/temporal.js';
import type { Config } from '../protocol/config/index.js';
import type { Store } from '../store/store.js';
import { startTracing } from '../support/traces.js';
import { watchJobs } from './jobs/index.js';
import { keepAnnouncingKeys } from './keys.js';
import { startReloadable } from './reloadable.js';
import { keepRestarting } from './restarts.js';
import { type RunningWorker, runWorker } from './run.js';

export type { RunningWorker };

export interface ReloadableWorker extends RunningWorker {
  /** Serves with this configuration from now on. Rejects, and keeps the old one, if it cannot be loaded. */
  reload(config: Config): Promise<void>;
}

export interface WorkerOptions {
  config: Config;
  store: Store;
  temporal: TemporalSettings;
}

export async function startWorker({ config, store, temporal }: WorkerOptions): Promise<ReloadableWorker> {
  let reload: ReloadableWorker['reload'];
  const running = await runWorker(temporal, async (connection) => {
    const flushSpans = await startTracing();
    const searchable = isSearchable(connection, temporal.namespace);
    const configured = await startReloadable({ config, store, searchable });
    const { activities, catalogs, close } = configured;
    reload = configured.reload;
    const keys = await keepAnnouncingKeys(store, temporal);
    const { namespace, dataConverter } = temporal;
    const client = new WorkflowClient({ connection, namespace, dataConverter });
    const restarting = keepRestarting({ store, client, temporal });
    const jobs = watchJobs({ store, client, temporal, catalogs });
    const stopLoops = () => Promise.all([keys.stop(), restarting.stop(), jobs.stop()]);
    return { activities, close: () => stopLoops().then(close).finally(flushSpans) };
  });
  return { ...running, reload: (next) => reload(next) };
}
