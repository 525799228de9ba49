// Configuration in, running worker out.
import type { NativeConnection } from '@temporalio/worker';
import type { TemporalSettings } from '../client/temporal.js';
import type { Config } from '../protocol/config/index.js';
import { ATTENTION_ATTRIBUTE, PHASE_ATTRIBUTE } from '../protocol/names.js';
import type { Store } from '../store/store.js';
import { startTracing } from '../support/traces.js';
import { createActivities } from './activities.js';
import { startDelivery } from './deliver/index.js';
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
    const { activities, close } = await createActivities({ config, store, searchable });
    const delivery = startDelivery({ config, store });
    return { activities, close: () => delivery.stop().then(close).finally(flushSpans) };
  });
}

/** The server fails a workflow task that sets an attribute it does not know, so the workflow is told whether it may. */
async function isSearchable({ workflowService }: NativeConnection, namespace: string): Promise<boolean> {
  const query = `${PHASE_ATTRIBUTE} = 'none' AND ${ATTENTION_ATTRIBUTE} = true`;
  return workflowService.countWorkflowExecutions({ namespace, query }).then(
    () => true,
    () => false,
  );
}
