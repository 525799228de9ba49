// Forgetting, which reaches past the conversation's signals: into Temporal's histories and the store's files.
import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkflowClient } from '@temporalio/client';
import { TOP_LEVEL } from '../../protocol/assistant.js';
import { conversationIdOf, workflowIdOf } from '../../protocol/names.js';
import type { CallRecord, Store } from '../../store/store.js';
import { childOf } from '../../support/json.js';
import { UnavailableError } from '../errors.js';
import { fetchHistory, signalsOf, UNMARKED } from '../history.js';
import { PATIENCE_MS } from '../reach.js';
import { belongsTo, conversationsOn, deleteRun, describeRun, listRuns, quoted, type Run } from '../runs.js';
import type { TemporalSettings } from '../temporal.js';
import { temporalError } from '../temporal-errors.js';
import { openTemporal } from '../workflows.js';

const MAX_UNSETTLED = 1000;
const DELETION_MS = 60_000;
const POLL_MS = 100;

interface Backends {
  store: Store;
  temporal: TemporalSettings;
}

interface Forgotten {
  conversationId: string;
  /** Whether the store or Temporal knew it. */
  found: boolean;
  /** The runs whose histories Temporal now deletes, in the background. */
  deletedRuns: string[];
  /** Another deployment has a workflow of this id, which was left alone. */
  otherDeployment: boolean;
}

/** Erases the conversations and, if `userId` is given, what any assistant has noted of that user. */
export async function forget(backends: Backends, ids: string[], userId?: string): Promise<Forgotten[]> {
  const { store } = backends;
  const forgotten = await withTemporal(backends, async (ask) => {
    const each: Forgotten[] = [];
    for (const id of ids) each.push(await erase(backends, ask, id));
    return each;
  });
  // Both scrub the store's files, also when nothing was found: an earlier try may have stopped short of that.
  await (userId === undefined ? store.scrub() : store.memory.forget(userId));
  return forgotten;
}

/** The conversations that a user owns, and those that will be theirs once the first turn has ended. */
export async function conversationsOf(backends: Backends, userId: string, assistant?: string): Promise<string[]> {
  const { store, temporal } = backends;
  // In the order that a conversation goes through, so that none slips between two of the three.
  const ids = new Set<string>();
  const isWanted = (name: unknown) => assistant === undefined || assistant === (name ?? TOP_LEVEL);
  await withTemporal(backends, async (ask) => {
    const query = `${conversationsOn(temporal.taskQueue)} AND ExecutionStatus = 'Running' AND ${UNMARKED}`;
    for (const run of await ask((client) => allRuns(client, query))) {
      const id = conversationIdOf(run.workflowId);
      if (!isOurs(backends, run) || (await store.conversations.look(id)).conversation?.turn) continue;
      const [first] = signalsOf((await ask((client) => fetchHistory(client, run)))?.inboxEvents ?? []);
      if (childOf(first?.payload, 'userId') === userId && isWanted(childOf(first?.payload, 'assistant'))) ids.add(id);
    }
  });
  for (const id of await store.conversations.begunBy(userId)) {
    if (isWanted((await store.conversations.look(id)).conversation?.assistant)) ids.add(id);
  }
  for await (const id of store.conversations.ids({ userId, assistant })) ids.add(id);
  return [...ids];
}

/** The writes whose outcome is not known yet. Forgetting erases the only record of them. */
export async function unsettledWrites({ calls }: Store, ids: string[]): Promise<CallRecord[]> {
  const found: CallRecord[] = [];
  for (const conversationId of ids) {
    for (const status of ['unknown', 'sending', 'running'] as const) {
      found.push(...(await calls.list({ conversationId, status, limit: MAX_UNSETTLED })));
    }
  }
  return found.filter(({ effect }) => effect === 'write');
}

/** Resolves once Temporal no longer has the deleted runs. */
export const untilDeleted = (backends: Backends, forgotten: Forgotten[]) =>
  withTemporal(backends, async (ask) => {
    for (const { conversationId, deletedRuns } of forgotten) {
      const deadline = Date.now() + DELETION_MS;
      const remains = async (client: WorkflowClient) =>
        (await runsOf(client, conversationId)).some(({ runId }) => deletedRuns.includes(runId));
      while (await ask(remains)) {
        if (Date.now() > deadline)
          throw new UnavailableError(`Temporal still has "${conversationId}". Forget it again.`);
        await sleep(POLL_MS);
      }
    }
  });

type Ask = <Answer>(request: (client: WorkflowClient) => Promise<Answer>) => Promise<Answer>;

async function withTemporal<Result>({ temporal }: Backends, work: (ask: Ask) => Promise<Result>): Promise<Result> {
  const client = await openTemporal(temporal);
  const ask: Ask = (request) =>
    client
      .withDeadline(Date.now() + PATIENCE_MS, () => request(client))
      .catch((cause: unknown) => {
        throw new UnavailableError(`${temporalError(cause, temporal).message} Then forget again.`, { cause });
      });
  return work(ask).finally(() => client.connection.close());
}

async function erase(backends: Backends, ask: Ask, conversationId: string): Promise<Forgotten> {
  const { store } = backends;
  const seen = await store.conversations.runs(conversationId);
  const runs = await ask((client) => runsOf(client, conversationId));
  // A run that this store has seen is ours even if the task queue has been renamed since.
  const ours = runs.filter((run) => seen.includes(run.runId) || isOurs(backends, run));
  const runIds = [...new Set([...seen, ...ours.map(({ runId }) => runId)])];

  // The store first, so that a run that starts meanwhile finds nothing to load.
  const stored = await store.conversations.forget(conversationId, runIds, { scrub: false });
  for (const runId of runIds) await ask((client) => deleteRun(client, conversationId, runId));

  // A run that has continued as new meanwhile has carried the state along.
  const latest = await ask((client) => describeRun(client, conversationId));
  const continued =
    latest && !runIds.includes(latest.runId) && ours.some((run) => run.firstRunId === latest.firstRunId);
  const later = continued ? (await erase(backends, ask, conversationId)).deletedRuns : [];
  return {
    conversationId,
    found: stored || ours.length > 0,
    deletedRuns: [...ours.map(({ runId }) => runId), ...later],
    otherDeployment: ours.length < runs.length,
  };
}

const isOurs = ({ store, temporal }: Backends, run: Run) =>
  belongsTo(run, { taskQueue: temporal.taskQueue, storeId: store.id });

/** The latest run is asked for by itself, since the list lags. */
async function runsOf(client: WorkflowClient, conversationId: string): Promise<Run[]> {
  const workflowId = workflowIdOf(conversationId);
  const latest = await describeRun(client, conversationId);
  const listed = await allRuns(client, `WorkflowId = ${quoted(workflowId)}`);
  const earlier = listed.filter((run) => run.workflowId === workflowId && run.runId !== latest?.runId);
  return latest ? [latest, ...earlier] : earlier;
}

async function allRuns(client: WorkflowClient, query: string): Promise<Run[]> {
  const runs: Run[] = [];
  for await (const page of listRuns(client, query)) runs.push(...page);
  return runs;
}
