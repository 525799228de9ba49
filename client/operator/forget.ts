// Forgetting, which reaches past the conversation's signals: into Temporal's histories and the store's files.
import type { WorkflowClient } from '@temporalio/client';
import { workflowIdOf } from '../../protocol/names.js';
import type { Store } from '../../store/store.js';
import { messageOf } from '../../support/errors.js';
import { UnavailableError } from '../errors.js';
import { PATIENCE_MS } from '../reach.js';
import type { TemporalSettings } from '../temporal.js';
import { openTemporal } from '../workflows.js';

interface Backends {
  store: Store;
  temporal: TemporalSettings;
}

/** False if neither the store nor Temporal knew it. */
export async function forgetConversation(backends: Backends, conversationId: string): Promise<boolean> {
  const forgotten = await eraseEach(backends, [conversationId]);
  // Also when nothing was found: an earlier try may have stopped short of this.
  await backends.store.scrub();
  return forgotten > 0;
}

/** Forgets the conversations that a user owns, and their memory. Gives the number of conversations. */
export async function forgetUser(backends: Backends, userId: string): Promise<number> {
  const forgotten = await eraseEach(backends, backends.store.conversations.ids({ userId }));
  await backends.store.memory.forget(userId);
  return forgotten;
}

async function eraseEach({ store, temporal }: Backends, ids: Iterable<string> | AsyncIterable<string>) {
  const workflows = await openTemporal(temporal);
  let forgotten = 0;
  try {
    for await (const id of ids) {
      if (await erase(store, runsOf(workflows, id, temporal), id)) forgotten++;
    }
    return forgotten;
  } finally {
    await workflows.connection.close();
  }
}

async function erase(store: Store, runs: ReturnType<typeof runsOf>, id: string): Promise<boolean> {
  const latest = await runs.latest();
  // Temporal's list lags, and the store knows only the runs that a worker has seen.
  const runIds = new Set([...(await runs.listed()), ...(await store.conversations.runs(id))]);
  if (latest) runIds.add(latest.runId);

  // The store first, so that a run that starts meanwhile finds nothing to load.
  const stored = await store.conversations.forget(id, [...runIds], { scrub: false });
  for (const runId of runIds) await runs.delete(runId);

  // A run that has continued as new meanwhile has carried the state along.
  const successor = await runs.latest();
  if (successor && successor.chain === latest?.chain && !runIds.has(successor.runId)) await erase(store, runs, id);
  return stored || latest !== undefined;
}

function runsOf(workflows: WorkflowClient, conversationId: string, { address, namespace }: TemporalSettings) {
  const workflowId = workflowIdOf(conversationId);
  const { workflowService } = workflows;

  async function ask<Answer>(request: () => Promise<Answer>): Promise<Answer | undefined> {
    try {
      return await workflows.withDeadline(Date.now() + PATIENCE_MS, request);
    } catch (cause) {
      if (isRunNotFound(cause)) return undefined;
      const failure = `Temporal at ${address} failed (${messageOf(cause)})`;
      throw new UnavailableError(`${failure}. Once it is back, forget "${conversationId}" again.`, { cause });
    }
  }

  async function list() {
    const runIds: string[] = [];
    const query = `WorkflowId = '${workflowId.replace(/['\\]/g, '\\$&')}'`;
    for await (const run of workflows.list({ query })) if (run.workflowId === workflowId) runIds.push(run.runId);
    return runIds;
  }

  return {
    listed: async () => (await ask(list)) ?? [],
    async latest() {
      const run = await ask(() => workflows.getHandle(workflowId).describe());
      return run && { runId: run.runId, chain: run.raw.workflowExecutionInfo?.firstRunId };
    },
    /** Terminates the run if it is open. Temporal removes the history in the background. */
    delete: (runId: string) =>
      ask(() => workflowService.deleteWorkflowExecution({ namespace, workflowExecution: { workflowId, runId } })),
  };
}

const GRPC_NOT_FOUND = 5;

function isRunNotFound(error: unknown): boolean {
  const { name, code } = error as { name?: string; code?: number };
  return name === 'WorkflowNotFoundError' || code === GRPC_NOT_FOUND;
}
