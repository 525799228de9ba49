// Restarts one conversation from the store and the histories of its closed runs. Any step can be repeated, so another
// worker can go on from the store's record if this one dies.
import type { WorkflowClient } from '@temporalio/client';
import { fetchHistory, type InboxEvent } from '../../client/history.js';
import { deleteRun, describeRun, encodeArgument, startRequest, unlessNotFound } from '../../client/runs.js';
import type { TemporalSettings } from '../../client/temporal.js';
import { statusOf } from '../../client/temporal-errors.js';
import { workflowIdOf } from '../../protocol/names.js';
import type { Item } from '../../protocol/steps.js';
import type { Restart, Store } from '../../store/store.js';
import { unanswered } from './unanswered.js';

const GRPC_ALREADY_EXISTS = 6;
const REASON = 'Errand restarts this conversation from its store.';

export interface Backends {
  store: Store;
  client: WorkflowClient;
  temporal: TemporalSettings;
}

/**
 * Ends the run, if it is open, and starts another with the signals that it has not answered. False if the run has been
 * restarted or forgotten before, or if another restart of the conversation is under way.
 */
export async function restartConversation(backends: Backends, conversationId: string, runId: string): Promise<boolean> {
  const restart = await backends.store.restarts.begin(conversationId, {
    runId,
    taskQueue: backends.temporal.taskQueue,
  });
  if (restart) await completeRestart(backends, restart);
  return restart !== undefined;
}

export async function completeRestart(backends: Backends, begun: Restart): Promise<void> {
  const { store, client } = backends;
  const { conversationId } = begun;
  if (begun.forgotten) return discard(backends, begun);

  const closed: InboxEvent[][] = [];
  for (let restart: Restart | undefined = begun; restart; ) {
    for (const runId of restart.runIds.slice(closed.length)) closed.push(await close(client, conversationId, runId));
    const { inbox, overflow } = await unanswered(store, conversationId, closed);
    if (await start(backends, restart, inbox)) {
      await refuse(store, conversationId, overflow);
      return store.restarts.finish(restart);
    }
    // A signal has started another run meanwhile. The record holds that run back, and its signals go after the others.
    const latest = await describeRun(client, conversationId);
    if (latest?.open) restart = await store.restarts.add(restart, latest.runId);
  }
}

/** Only a closed history is sure to have every signal that the run took. */
async function close(client: WorkflowClient, conversationId: string, runId: string): Promise<InboxEvent[]> {
  const workflowId = workflowIdOf(conversationId);
  await unlessNotFound(client.getHandle(workflowId, runId).terminate(REASON));
  return (await fetchHistory(client, { workflowId, runId }))?.inboxEvents ?? [];
}

/** Gives the new run's id, or nothing if another run is open. */
async function start({ store, client, temporal }: Backends, { conversationId, runIds }: Restart, inbox: Item[]) {
  try {
    const { runId } = await client.workflowService.startWorkflowExecution({
      ...(await startRequest(client, conversationId, { taskQueue: temporal.taskQueue, storeId: store.id })),
      // Temporal answers a repeated request with the run that it started the first time.
      requestId: runIds.at(-1),
      input: await encodeArgument(temporal, { inbox }),
    });
    return runId;
  } catch (error) {
    if (statusOf(error)?.code === GRPC_ALREADY_EXISTS) return undefined;
    throw error;
  }
}

async function refuse(store: Store, conversationId: string, messageIds: string[]): Promise<void> {
  if (messageIds.length === 0) return;
  const refusal = { code: 'inbox_full', detail: 'Too many signals were waiting. Send it again.' } as const;
  await store.events.append(
    conversationId,
    messageIds.map((messageId) => ({ type: 'refusal', data: { messageId, ...refusal } })),
  );
}

/** The conversation was forgotten during its restart, which may have gone on to start a run with the old signals. */
async function discard(backends: Backends, restart: Restart): Promise<void> {
  const { store, client } = backends;
  // Repeating the request is the one way to learn that run's id.
  const started = await start(backends, restart, []);
  if (started) await store.restarts.bar(started);
  for (const runId of started ? [...restart.runIds, started] : restart.runIds) {
    await deleteRun(client, restart.conversationId, runId);
  }
  await store.restarts.finish(restart);
}
