// The client's side of Temporal. It connects on first use, so reading from the store needs no Temporal at all.
import type { WorkflowClient } from '@temporalio/client';
import { WORKFLOW_TASK_TIMEOUT_MS, WORKFLOW_TYPE, workflowIdOf } from '../protocol/names.js';
import type { Input } from '../protocol/signals.js';
import { createSlots, withSlot } from '../support/slots.js';
import { noSuchConversation } from './errors.js';
import { PATIENCE_MS } from './reach.js';
import type { TemporalSettings } from './temporal.js';
import { isOutage, retriesWithinDeadline, temporalError } from './temporal-errors.js';

/** A burst queues here, where no deadline runs yet. Sent all at once, its requests would all be late together. */
const MAX_REQUESTS = 16;

export async function openTemporal({ address, namespace, apiKey, tls, dataConverter }: TemporalSettings) {
  const { Connection, WorkflowClient } = await import('@temporalio/client');
  // By default gRPC backs off for up to two minutes, and would go on failing long after Temporal is back.
  const channelArgs = { 'grpc.max_reconnect_backoff_ms': 1000 };
  const connection = Connection.lazy({
    address,
    apiKey,
    tls,
    channelArgs,
    interceptors: await retriesWithinDeadline(),
  });
  return new WorkflowClient({ connection, namespace, dataConverter });
}

export type Workflows = ReturnType<typeof createWorkflows>;

export function createWorkflows(settings: TemporalSettings) {
  const { namespace, taskQueue } = settings;
  let opening: Promise<WorkflowClient> | undefined;

  const takeSlot = createSlots(MAX_REQUESTS);
  let lastOutage: unknown;

  async function reach<T>(operation: (temporal: WorkflowClient) => Promise<T>): Promise<T> {
    opening ??= openTemporal(settings);
    const temporal = await opening;
    const outageBefore = lastOutage;
    return withSlot(takeSlot, () => {
      // Those who queued behind a request that found Temporal down are told at once, not each after its own deadline.
      if (lastOutage !== outageBefore) throw temporalError(lastOutage, settings);
      return temporal
        .withDeadline(Date.now() + PATIENCE_MS, () => operation(temporal))
        .catch((cause: unknown) => {
          if (isOutage(cause)) lastOutage = cause;
          throw temporalError(cause, settings);
        });
    });
  }

  return {
    /** Starts the workflow if none is running. Gives the id of the run that took the signal. */
    async signalWithStart(conversationId: string, { name, payload }: Input): Promise<string> {
      const handle = await reach((temporal) =>
        temporal.signalWithStart(WORKFLOW_TYPE, {
          workflowId: workflowIdOf(conversationId),
          taskQueue,
          workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT_MS,
          signal: name,
          signalArgs: [payload],
        }),
      );
      return handle.signaledRunId;
    },

    /** Refuses if no workflow is running. */
    async signal(conversationId: string, { name, payload }: Input): Promise<undefined> {
      const missing = await reach((temporal) =>
        temporal.getHandle(workflowIdOf(conversationId)).signal(name, payload).catch(keepNotFound),
      );
      if (missing) throw noSuchConversation(conversationId);
    },

    async isRunning(conversationId: string, runId?: string): Promise<boolean> {
      const found = await reach((temporal) =>
        temporal.getHandle(workflowIdOf(conversationId), runId).describe().catch(keepNotFound),
      );
      return !(found instanceof Error) && found.status.name === 'RUNNING';
    },

    ping: () => reach((temporal) => temporal.workflowService.describeNamespace({ namespace })),
    close: async () => (await opening)?.connection.close(),
  };
}

function keepNotFound(error: Error): Error {
  if (error.name === 'WorkflowNotFoundError') return error;
  throw error;
}
