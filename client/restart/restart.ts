// Restarts one conversation from the store and the histories of its closed runs. Any step can be repeated, so another
// worker can go on from the store's record if this one dies.

import type { WorkflowClient } from '@temporalio/client';
import { workflowIdOf } from '../../protocol/names.js';
import type { Item } from '../../protocol/steps.js';
import { HISTORY_VERSION } from '../../protocol/version.js';
import type { Restart, Store } from '../../store/store.js';
import { fetchHistory, type InboxEvent } from '../history.js';
import { deleteRun, describeRun, encodeArgument, type Run, startRequest, unlessNotFound } from '../runs.js';
import type { TemporalSettings } from '../temporal.js';
import { statusOf } from '../temporal-errors.js';
import { unanswered } from './unanswered.js';

const GRPC_ALREADY_EXISTS = 6;
const REASON = 'Errand restarts this conversation from its store.';

/** A message that was lost with a run longer ago than this is better left unanswered. */
export const TERMINATED_WITHIN_MS = 24 * 3_600_000;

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

/** For a sender who finds the latest run terminated, and whose signal must not overtake those that it left unanswered. */
export async function restartIfUnanswered(backends: Backends, conversationId: string, run: Run): Promise<void> {
  if (Date.now() - (run.terminatedAt ?? 0) > TERMINATED_WITHIN_MS) return;
  const history = await fetchHistory(backends.client, run);
  if (!history || history.version > HISTORY_VERSION) return;
  const { inbox } = await unanswered(backends.store, conversationId, [history.inboxEvents]);
  if (inbox.length > 0) await restartConversation(backends, conversationId, run.runId);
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
