// Configuration in, running worker out.
import { createRequire } from 'node:module';
import { NativeConnection, Worker } from '@temporalio/worker';
import { startDelivery } from '../activities/deliver/index.js';
import type { TemporalSettings } from '../client/temporal.js';
import type { Config } from '../protocol/config/index.js';
import { ATTENTION_ATTRIBUTE, PHASE_ATTRIBUTE } from '../protocol/names.js';
import type { Store } from '../store/store.js';
import { createActivities } from './activities.js';
import { installRuntime } from './runtime.js';

export interface WorkerOptions {
  config: Config;
  store: Store;
  temporal: TemporalSettings;
}

export interface RunningWorker {
  /** Takes no new work, lets claimed writes finish, and resolves once the worker has stopped. */
  stop(): Promise<void>;
  /** Rejects if the worker fails. */
  done: Promise<void>;
}

export async function startWorker({ config, store, temporal }: WorkerOptions): Promise<RunningWorker> {
  installRuntime();
  const { address, apiKey, tls, namespace, taskQueue, dataConverter } = temporal;
  const connection = await NativeConnection.connect({ address, apiKey, tls });
  const cleanups = [() => connection.close()];
  const cleanUp = async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
  };

  try {
    const { activities, close } = await createActivities({
      config,
      store,
      searchable: isSearchable(connection, namespace),
    });
    cleanups.push(close);
    const worker = await Worker.create({
      connection,
      namespace,
      taskQueue,
      dataConverter,
      activities,
      workflowBundle: { codePath: createRequire(import.meta.url).resolve('#root/dist/workflow-bundle.js') },
      // How long a dead worker's conversations wait for it before another takes them.
      stickyQueueScheduleToStartTimeout: '2s',
      maxHeartbeatThrottleInterval: '1500ms',
      // Then reads and model calls are left to another worker. Claimed writes ignore it.
      shutdownGraceTime: '2s',
      // Steps mostly wait for a model or an API, and a local one holds its workflow task meanwhile.
      maxConcurrentWorkflowTaskExecutions: 500,
      maxConcurrentLocalActivityExecutions: 1000,
      maxConcurrentActivityTaskExecutions: 1000,
      maxCachedWorkflows: 1000,
    });
    const delivery = startDelivery({ config, store });
    cleanups.push(() => delivery.stop());
    const done = worker.run().finally(cleanUp);
    return {
      done,
      stop() {
        if (worker.getState() === 'RUNNING') worker.shutdown();
        return done;
      },
    };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}

/** The server fails a workflow task that sets an attribute it does not know, so the workflow is told whether it may. */
async function isSearchable({ workflowService }: NativeConnection, namespace: string): Promise<boolean> {
  const query = `${PHASE_ATTRIBUTE} = 'none' AND ${ATTENTION_ATTRIBUTE} = true`;
  return workflowService.countWorkflowExecutions({ namespace, query }).then(
    () => true,
    () => false,
  );
}
