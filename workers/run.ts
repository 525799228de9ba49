// A Temporal worker for Errand's workflows, and whatever activities it is given.

import { createRequire } from 'node:module';
import { NativeConnection, Worker } from '@temporalio/worker';
import { HEARTBEAT_MS } from '../activities/steps/activity.js';
import type { TemporalSettings } from '../client/temporal.js';
import { installRuntime } from './runtime.js';
import { createTaskSlots } from './task-slots.js';

/** Activities, and how to close what they use. */
type Assemble = (connection: NativeConnection) => Promise<{ activities: object; close(): Promise<void> }>;

export const workflowBundle = { codePath: createRequire(import.meta.url).resolve('#root/dist/workflow-bundle.js') };

const MANY = { type: 'fixed-size', numSlots: 1000 } as const;

/**
 * The SDK ends workflow code that has run for 5 s by the wall clock. For that Node starts and joins a thread at every
 * entry into the sandbox, a dozen times a turn, and aborts if the time runs out inside an async hook, as on a paused
 * machine. Only Errand's own code runs there. No public option lifts the limit, which is one reason to pin the SDK.
 */
class UnwatchedWorker extends Worker {
  protected static override createWorkflowCreator(
    ...[bundle, options, logger]: Parameters<typeof Worker.createWorkflowCreator>
  ) {
    return Worker.createWorkflowCreator(bundle, { ...options, isolateExecutionTimeoutMs: undefined as never }, logger);
  }
}

export interface RunningWorker {
  /** Takes no new work, lets claimed writes finish, and resolves once the worker has stopped. */
  stop(): Promise<void>;
  /** Rejects if the worker fails. */
  done: Promise<void>;
}

export async function runWorker(temporal: TemporalSettings, assemble: Assemble): Promise<RunningWorker> {
  installRuntime();
  const { address, apiKey, tls, metadata, namespace, taskQueue, dataConverter } = temporal;
  const connection = await NativeConnection.connect({ address, apiKey, tls, metadata });
  const cleanups = [() => connection.close()];
  const cleanUp = async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
  };

  try {
    const { activities, close } = await assemble(connection);
    cleanups.push(close);
    const { supplier, lending } = createTaskSlots();
    const worker = await UnwatchedWorker.create({
      connection,
      namespace,
      taskQueue,
      dataConverter,
      activities,
      interceptors: { activity: [lending] },
      workflowBundle,
      // How long a dead worker's conversations wait for it before another takes them.
      stickyQueueScheduleToStartTimeout: '2s',
      maxHeartbeatThrottleInterval: HEARTBEAT_MS / 2,
      // Then regular reads and model calls are left to another worker. Claimed writes and local steps go on to their end.
      shutdownGraceTime: '2s',
      tuner: {
        workflowTaskSlotSupplier: supplier,
        activityTaskSlotSupplier: MANY,
        localActivityTaskSlotSupplier: MANY,
        nexusTaskSlotSupplier: MANY,
      },
      // It also bounds the workflow tasks in hand, and so the model calls that can be local at once.
      maxCachedWorkflows: 1000,
      // The SDK's few polls, most of them for conversations in the cache, leave a burst's first turns waiting longest.
      maxConcurrentWorkflowTaskPolls: 20,
      nonStickyToStickyPollRatio: 0.5,
    });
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
