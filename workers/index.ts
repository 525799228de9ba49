// Configuration in, running worker out.
import { WorkflowClient } from '@temporalio/client';
import { isSearchable } from '../client/searchable.js';
import type { TemporalSettings } from '../client/temporal.js';
import type { Config } from '../protocol/config/index.js';
import type { Store } from '../store/store.js';
import { startTracing } from '../support/traces.js';
import { createActivities } from './activities.js';
import { startDelivery } from './deliver/index.js';
import { watchJobs } from './jobs/index.js';
import { keepAnnouncingKeys } from './keys.js';
import { keepRestarting } from './restart/index.js';
import { type RunningWorker, runWorker } from './run.js';

export type { RunningWorker };

export interface WorkerOptions {
  config: Config;
  store: Store;
  temporal: TemporalSettings;
}

export function startWorker({ config, store, temporal }: WorkerOptions): Promise<RunningWorker> {
  return runWorker(temporal, async (connection) => {
    const flushSpans = await startTracing();
    const searchable = isSearchable(connection, temporal.namespace);
    const { activities, catalogs, close } = await createActivities({ config, store, searchable });
    const keys = await keepAnnouncingKeys(store, temporal);
    const delivery = startDelivery({ config, store });
    const { namespace, dataConverter } = temporal;
    const client = new WorkflowClient({ connection, namespace, dataConverter });
    const restarting = keepRestarting({ store, client, temporal });
    const jobs = watchJobs({ store, client, temporal, catalogs });
    const stopLoops = () => Promise.all([keys.stop(), delivery.stop(), restarting.stop(), jobs.stop()]);
    return { activities, close: () => stopLoops().then(close).finally(flushSpans) };
  });
}
