// Runs a batch on a task queue and a store of its own, and leaves neither behind.
import { randomBytes } from 'node:crypto';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { WorkflowClient } from '@temporalio/client';
import { type TemporalSettings, temporalSettings } from '../../client/temporal.js';
import { createWorkflows, openTemporal } from '../../client/workflows.js';
import { configsOf } from '../../protocol/config/assistants.js';
import { workflowIdOf } from '../../protocol/names.js';
import type { Batch } from '../../protocol/replay.js';
import type { Outcome } from '../../replay/outcome.js';
import { Session, type SessionOptions } from '../../replay/session.js';
import { startReplayWorker } from '../../replay/worker.js';
import { openStore } from '../../store/open.js';
import { messageOf, UsageError } from '../../support/errors.js';
import { namesTemporal } from '../../support/temporal-env.js';
import type { Context } from '../context.js';
import { interrupted } from '../interrupt.js';
import { startTemporal } from '../temporal/start.js';

const SETTINGS = {
  // By default the server keeps every finished workflow in memory too,
  'history.hostLevelCacheMaxSize': 1000,
  'history.eventsCacheMaxSizeBytes': 1_000_000,
  // and sends each activity through its task queue.
  'system.enableActivityEagerExecution': true,
};

interface BatchOptions extends Pick<SessionOptions, 'lines' | 'sources' | 'budgetUsd'> {
  /** Where batches keep their files. */
  folder: string;
  /** Equal for batches of which one can carry on another. */
  key: string;
  resume?: boolean;
  concurrency: number;
  onOutcome(outcome: Outcome): void;
}

export async function runBatch(context: Context, options: BatchOptions): Promise<'ended' | 'interrupted'> {
  const { folder, key, sources, concurrency } = options;
  const interruption = interrupted().then(() => 'interrupted' as const);
  const killed = options.resume ? (await readdir(folder)).filter((name) => name.startsWith(`replay-${key}-`)) : [];
  const id = `replay-${key}-${randomBytes(4).toString('hex')}`;
  const dataDir = join(folder, id);
  await mkdir(dataDir, { mode: 0o700 });
  context.defer(() => rm(dataDir, { recursive: true, force: true }));

  const { temporal, client, server } = await temporalFor(context, { dataDir, taskQueue: id });
  // Whatever the batch leaves on a server that stays is erased, since it holds what users said.
  const erase = async (workflowId: string) => (server ? undefined : eraseWorkflow(client, workflowId));
  const end = (batchId: string) =>
    client
      .getHandle(batchId)
      .terminate('The replay was left')
      .catch(() => {});
  for (const name of killed) await Promise.all([end(name), rm(join(folder, name), { recursive: true, force: true })]);

  const store = await openStore({ dataDir });
  context.defer(() => store.close());
  const config = await context.config();
  const session = new Session({
    ...options,
    id,
    hasPolicy: configsOf(config).some(({ policy }) => policy.length > 0),
    async onEnd(conversationId, outcome) {
      if (outcome) options.onOutcome(outcome);
      await erase(workflowIdOf(conversationId));
    },
  });
  const worker = await startReplayWorker({ config, store, temporal, session, sources });
  try {
    const args: [Batch] = [{ concurrency, begun: 0 }];
    const batch = client.execute('replayBatch', { workflowId: id, taskQueue: id, args }).catch(failed);
    return (await Promise.race([batch, worker.done, server?.done ?? batch, interruption])) ?? 'ended';
  } finally {
    await end(id);
    // A worker waits for its model calls, unless the store says that their turns are cancelled.
    const cancel = { kind: 'cancel', messageId: id } as const;
    await Promise.all(
      session.unfinished.map((conversationId) => store.conversations.interrupt(conversationId, cancel)),
    );
    await worker.stop();
    await Promise.all(session.unfinished.map((conversationId) => erase(workflowIdOf(conversationId))));
  }
}

function failed(error: unknown): never {
  let cause = error;
  while (cause instanceof Error && cause.cause) cause = cause.cause;
  throw new UsageError(`The replay failed: ${messageOf(cause)}. --resume carries it on.`, { cause: error });
}

/** The server that the environment names, else one for this batch alone. */
async function temporalFor({ defer }: Context, { dataDir, taskQueue }: { dataDir: string; taskQueue: string }) {
  const database = join(dataDir, 'temporal.db');
  const server = namesTemporal() ? undefined : await startTemporal({ database, scratch: true, settings: SETTINGS });
  if (server) defer(server.stop);
  const temporal = { ...temporalSettings(server ? { TEMPORAL_ADDRESS: server.address } : process.env), taskQueue };
  return { temporal, server, client: await reach({ defer }, temporal) };
}

/** Says so at once if Temporal is not there. */
export async function reach({ defer }: Pick<Context, 'defer'>, temporal: TemporalSettings) {
  const workflows = createWorkflows(temporal);
  await workflows.ping().finally(workflows.close);
  const client = await openTemporal(temporal);
  defer(() => client.connection.close());
  return client;
}

/** A namespace that does not allow it removes the workflow after its retention period. */
async function eraseWorkflow({ workflowService, options: { namespace } }: WorkflowClient, workflowId: string) {
  await workflowService.deleteWorkflowExecution({ namespace, workflowExecution: { workflowId } }).catch(() => {});
}
