// The client's side of Temporal. It connects on first use, so reading from the store needs no Temporal at all.

import { randomUUID } from 'node:crypto';
import type { WorkflowClient } from '@temporalio/client';
import { LRUCache } from 'lru-cache';
import { workflowIdOf } from '../protocol/names.js';
import type { Input } from '../protocol/signals.js';
import type { Store } from '../store/store.js';
import { createSlots, withSlot } from '../support/slots.js';
import { noSuchConversation, ofOtherDeployment } from './errors.js';
import { PATIENCE_MS } from './reach.js';
import { belongsTo, type Deployment, describeRun, encodeArgument, startRequest, unlessNotFound } from './runs.js';
import type { TemporalSettings } from './temporal.js';
import { isOutage, retriesWithinDeadline, temporalError } from './temporal-errors.js';

/** A burst queues here, where no deadline runs yet. Sent all at once, its requests would all be late together. */
const MAX_REQUESTS = 16;
/** After a longer silence a run may have closed, and another deployment may have taken its id. */
const OWN_RUN_TTL_MS = 10 * 60_000;

export async function openTemporal({ address, namespace, apiKey, tls, metadata, dataConverter }: TemporalSettings) {
  const { Connection, WorkflowClient } = await import('@temporalio/client');
  // By default gRPC backs off for up to two minutes, and would go on failing long after Temporal is back.
  const channelArgs = { 'grpc.max_reconnect_backoff_ms': 1000 };
  const connection = Connection.lazy({
    address,
    apiKey,
    tls,
    metadata,
    channelArgs,
    interceptors: await retriesWithinDeadline(),
  });
  return new WorkflowClient({ connection, namespace, dataConverter });
}

export type Workflows = ReturnType<typeof createWorkflows>;

/** With no `store`, a terminated run's signals are left for a worker to find. */
export function createWorkflows(settings: TemporalSettings, store?: Store) {
  const { namespace, taskQueue } = settings;
  let opening: Promise<WorkflowClient> | undefined;

  const takeSlot = createSlots(MAX_REQUESTS);
  let lastOutage: unknown;
  /** By conversation, the run that took this client's latest signal, so that a turn needs only one request. */
  const ownRuns = new LRUCache<string, string>({ max: 10_000, ttl: OWN_RUN_TTL_MS });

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

  /** Refuses if the run, or else the latest one, is open and another deployment's. */
  async function findOwn(conversationId: string, deployment: Deployment, runId?: string) {
    const run = await reach((temporal) => describeRun(temporal, conversationId, runId));
    if (run?.open && !belongsTo(run, deployment)) throw ofOtherDeployment(conversationId);
    return run;
  }

  /** The id of the open run, if there is one. A terminated run is restarted, so that its signals stay ahead of the next. */
  async function reopen(conversationId: string, deployment: Deployment) {
    const run = await findOwn(conversationId, deployment);
    if (store && run?.terminatedAt && belongsTo(run, deployment)) {
      const { restartIfUnanswered } = await import('./restart/restart.js');
      const restart = (client: WorkflowClient) =>
        restartIfUnanswered({ store, client, temporal: settings }, conversationId, run);
      // If this fails, a worker's sweep answers those signals later. The new one should not fail with it.
      await reach(restart).catch(() => {});
    }
    return run?.open ? run.runId : undefined;
  }

  const deploymentOf = ({ payload }: Input): Deployment => ({ taskQueue, storeId: payload.stamp?.store });

  return {
    /**
     * Starts the workflow if none is running. Gives the id of the run that took the signal. `isBehind` is whether earlier
     * signals are known to be unanswered.
     */
    async signalWithStart(conversationId: string, input: Input, isBehind: boolean): Promise<string> {
      const deployment = deploymentOf(input);
      // Asked beforehand, because the signal would stay in the other deployment's history, and stop its workflow if
      // the two have different encryption keys.
      const known = isBehind ? undefined : ownRuns.get(conversationId);
      const expected = known ?? (await reopen(conversationId, deployment));
      const { runId, started } = await reach(async (temporal) =>
        temporal.workflowService.signalWithStartWorkflowExecution({
          ...(await startRequest(temporal, conversationId, deployment)),
          requestId: randomUUID(),
          signalName: input.name,
          signalInput: await encodeArgument(settings, input.payload),
        }),
      );
      if (!started && runId !== expected) {
        // Another run has begun since. If it is not ours, it drops the signal, and the sender must not wait for a reply.
        ownRuns.delete(conversationId);
        await findOwn(conversationId, deployment, runId);
      }
      ownRuns.set(conversationId, runId);
      return runId;
    },

    /** Refuses if no workflow is running. */
    async signal(conversationId: string, input: Input): Promise<undefined> {
      const send = (temporal: WorkflowClient) =>
        temporal.getHandle(workflowIdOf(conversationId)).signal(input.name, input.payload);
      const sent =
        (await findOwn(conversationId, deploymentOf(input)))?.open &&
        (await reach((temporal) => unlessNotFound(send(temporal).then(() => true))));
      if (!sent) throw noSuchConversation(conversationId);
    },

    async isRunning(conversationId: string, runId?: string): Promise<boolean> {
      return (await reach((temporal) => describeRun(temporal, conversationId, runId)))?.open ?? false;
    },

    /** Whether a worker has work to do for the conversation. */
    async isBusy(conversationId: string): Promise<boolean> {
      return (await reach((temporal) => describeRun(temporal, conversationId)))?.busy ?? false;
    },

    /** Whether the conversation has a task that no worker has taken. */
    async isUnserved(conversationId: string): Promise<boolean> {
      return (await reach((temporal) => describeRun(temporal, conversationId)))?.unserved ?? false;
    },

    ping: () => reach((temporal) => temporal.workflowService.describeNamespace({ namespace })),
    close: async () => (await opening)?.connection.close(),
  };
}
