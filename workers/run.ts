// A Temporal worker for Errand's workflows, and whatever activities it is given.
import { createRequire } from 'node:module';
import { NativeConnection, Worker } from '@temporalio/worker';
import type { TemporalSettings } from '../client/temporal.js';
import { installRuntime } from './runtime.js';

/** Activities, and how to close what they use. */
type Assemble = (connection: NativeConnection) => Promise<{ activities: object; close(): Promise<void> }>;

export const workflowBundle = { codePath: createRequire(import.meta.url).resolve('#root/dist/workflow-bundle.js') };

/** How much work one worker takes on. */
export const CAPACITY = {
  // Steps mostly wait for a model or an API, and a local one holds its workflow task meanwhile. But with many more
  // tasks a busy machine lets them all outlast their 3 s. The rest wait in Temporal's queue, where no timeout runs.
  maxConcurrentWorkflowTaskExecutions: 170,
  maxConcurrentLocalActivityExecutions: 1000,
  maxConcurrentActivityTaskExecutions: 1000,
  // The SDK's few polls, most of them for conversations in the cache, leave a burst's first turns waiting longest.
  maxConcurrentWorkflowTaskPolls: 40,
  nonStickyToStickyPollRatio: 0.5,
  // Each costs memory, and a conversation that has left the cache answers only a little more slowly.
  maxCachedWorkflows: 500,
};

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
  const { address, apiKey, tls, namespace, taskQueue, dataConverter } = temporal;
  const connection = await NativeConnection.connect({ address, apiKey, tls });
  const cleanups = [() => connection.close()];
  const cleanUp = async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
  };

  try {
    const { activities, close } = await assemble(connection);
    cleanups.push(close);
    const worker = await UnwatchedWorker.create({
      connection,
      namespace,
      taskQueue,
      dataConverter,
      activities,
      workflowBundle,
      // How long a dead worker's conversations wait for it before another takes them.
      stickyQueueScheduleToStartTimeout: '2s',
      maxHeartbeatThrottleInterval: '1500ms',
      // Then regular reads and model calls are left to another worker. Claimed writes and local steps go on to their end.
      shutdownGraceTime: '2s',
      ...CAPACITY,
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
