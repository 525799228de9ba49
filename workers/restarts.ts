// Finds the runs that cannot go on, and restarts their conversations: those that an earlier release began, and those
// that were terminated with work left, or cancelled while they needed attention.
// Temporal's list lags, so it is asked again and again, and each run is then
// judged by its own history.

import { setTimeout as sleep } from 'node:timers/promises';
import { fetchHistory, type RunHistory, signalsOf, UNMARKED } from '../client/history.js';
import {
  type Backends,
  completeRestart,
  restartConversation,
  TERMINATED_WITHIN_MS,
} from '../client/restart/restart.js';
import { storeOf, unanswered } from '../client/restart/unanswered.js';
import { belongsTo, conversationsOn, describeRun, listRuns, quoted, type Run } from '../client/runs.js';
import { needsAttention } from '../protocol/attention.js';
import { conversationIdOf } from '../protocol/names.js';
import { HISTORY_VERSION } from '../protocol/version.js';
import { messageOf } from '../support/errors.js';
import { log } from '../support/log.js';
import { createSlots, withSlot } from '../support/slots.js';

const SWEEP_MS = 10_000;
const AT_ONCE = 16;
/** Most sweeps look only this far behind the last one. Every hour one looks at the whole day, in case the list was later still. */
const LIST_LAG_MS = 60_000;
const HOUR_MS = 3_600_000;

export function keepRestarting(backends: Backends): { stop(): Promise<unknown> } {
  const stopping = new AbortController();
  const { signal } = stopping;
  async function repeat(work: () => Promise<unknown>) {
    while (!signal.aborted) {
      await work().catch((error: unknown) => {
        if (!signal.aborted) log.warn({ error: messageOf(error) }, 'Could not look for conversations to restart');
      });
      await sleep(SWEEP_MS, undefined, { signal, ref: false }).catch(() => {});
    }
  }
  // Two loops, because a sweep through a large upgrade takes minutes, and a dead worker's restarts must not wait for it.
  const done = backends.client.withAbortSignal(signal, () =>
    Promise.all([repeat(createSweep(backends, signal)), repeat(() => completeLapsed(backends, signal))]),
  );
  return {
    stop() {
      stopping.abort();
      return done;
    },
  };
}

/** Goes on with the restarts whose workers have died. */
export async function completeLapsed(backends: Backends, signal?: AbortSignal): Promise<void> {
  const attempt = createAttempts(signal);
  const lapsed = await backends.store.restarts.takeOver(backends.temporal.taskQueue);
  await Promise.all(lapsed.map((each) => attempt(each.conversationId, () => completeRestart(backends, each))));
}

/** Works on a few conversations at a time. One that fails is logged, and found again later. */
function createAttempts(signal?: AbortSignal) {
  const takeSlot = createSlots(AT_ONCE);
  return (conversationId: string, work: () => Promise<void>) =>
    withSlot(takeSlot, async () => {
      if (!signal?.aborted) await work();
    }).catch((error: unknown) => {
      if (!signal?.aborted) log.warn({ conversationId, error: messageOf(error) }, 'Could not restart a conversation');
    });
}

export function createSweep(backends: Backends, signal?: AbortSignal): () => Promise<void> {
  const { store, client, temporal } = backends;
  const ours = conversationsOn(temporal.taskQueue);
  const attempt = createAttempts(signal);
  /** Terminated runs that are still to be settled, which the next list may no longer have. */
  const postponed = new Map<string, Run>();
  let sweptAt = 0;

  async function visit(runs: Run[]) {
    const visits = runs.map((run) =>
      attempt(conversationIdOf(run.workflowId), async () => {
        if (!run.open) postponed.set(run.runId, run);
        // Every worker goes through the same list, so another may have just restarted this run.
        if ((await store.restarts.isBarred(run.runId)) || (await settle(backends, run))) postponed.delete(run.runId);
      }),
    );
    await Promise.all(visits);
  }

  return async () => {
    const now = Date.now();
    const sameHour = Math.floor(now / HOUR_MS) === Math.floor(sweptAt / HOUR_MS);
    const since = new Date(sameHour ? sweptAt - LIST_LAG_MS : now - TERMINATED_WITHIN_MS).toISOString();
    const queries = [
      `${ours} AND ExecutionStatus = 'Running' AND ${UNMARKED}`,
      `${ours} AND ExecutionStatus IN ('Terminated', 'Canceled') AND CloseTime > ${quoted(since)}`,
    ];

    await visit([...postponed.values()]);
    for (const query of queries) for await (const runs of listRuns(client, query)) await visit(runs);
    sweptAt = now;
  };
}

/** Restarts the run's conversation if it needs that. False if it must be looked at again. */
async function settle(backends: Backends, run: Run): Promise<boolean> {
  const { store, client } = backends;
  const conversationId = conversationIdOf(run.workflowId);
  // Read before anything is terminated, so that a worker with the wrong key or store leaves the run as it is.
  const history = await fetchHistory(client, run);
  if (!history || history.version > HISTORY_VERSION || (run.open && history.version === HISTORY_VERSION)) return true;
  const { conversation } = await store.conversations.look(conversationId);
  if (!isOurs(backends, run, conversation ? undefined : history)) return true;

  const latest = await describeRun(client, conversationId);
  const successor = latest?.runId === run.runId ? undefined : latest;
  if (!run.open) {
    const { inbox } = await unanswered(store, conversationId, [history.inboxEvents]);
    const hasWork = inbox.length > 0 || (!successor && Boolean(conversation?.waits.length || conversation?.notices));
    // Only an open run can show in Temporal that its conversation needs attention.
    const isMissed = !successor && conversation && needsAttention(conversation);
    // A cancelled run has answered its signals. It is not barred, since a sender may still be waiting on it.
    if (run.cancelled && !isMissed) return true;
    if (!hasWork && !isMissed) {
      await store.restarts.bar(run.runId);
      return true;
    }
  }
  // A restart ends the latest run too, so it waits for the end of that run's turn.
  if (successor?.open && (successor.busy || !isOurs(backends, successor))) return false;
  // The list may be behind. A run that has closed by itself has left nothing to do.
  if (run.open && (successor || !latest?.open)) return true;

  const restarted = await restartConversation(backends, conversationId, run.runId);
  if (restarted) log.info({ conversationId, after: run.open ? 'upgrade' : 'termination' }, 'Restarted a conversation');
  return restarted;
}

/** A run with no store in its memo may still have one in the stamps of its signals. */
function isOurs({ store, temporal }: Backends, run: Run, history?: RunHistory): boolean {
  const stamps = signalsOf(history?.inboxEvents ?? []).flatMap((item) => storeOf(item) ?? []);
  const stampedForOthers = stamps.length > 0 && !stamps.includes(store.id);
  return !stampedForOthers && belongsTo(run, { taskQueue: temporal.taskQueue, storeId: store.id });
}
