// One of the team's workflows: started once, and then looked at until it has closed.
import { setTimeout as sleep } from 'node:timers/promises';
import { defaultPayloadConverter, type Payload } from '@temporalio/common';
import type { temporal } from '@temporalio/proto';
import { literal } from '../../activities/language/wording/literal.js';
import { listRuns, quoted, unlessNotFound } from '../../client/runs.js';
import { statusOf } from '../../client/temporal-errors.js';
import {
  JOB_WORKFLOW_PREFIX,
  type Job,
  type JobEnding,
  jobWorkflowIdOf,
  QUICK_JOB_MS,
  type WorkflowJob,
} from '../../protocol/job.js';
import { messageOf } from '../../support/errors.js';
import { log } from '../../support/log.js';
import { clip } from '../../support/text.js';
import type { Looked, Looking, Watching } from './watching.js';

type Event = temporal.api.history.v1.IHistoryEvent;

const GRPC_INVALID_ARGUMENT = 3;
const GRPC_ALREADY_EXISTS = 6;
const REJECT_DUPLICATE = 3;
const STATUS_RUNNING = 1;
const CLOSE_EVENT_ONLY = 2;

const LIST_MS = 1000;
/** How far Temporal's list is expected to lag. What it shows later still is found by the job's own next look. */
const LIST_LAG_MS = 10_000;
const QUICK_LOOK_MS = 200;
const FIRST_LOOK_MS = 5000;
const LONGEST_PAUSE_MS = 300_000;
const MAX_REASON_CHARS = 1000;

const unknown = (how: string): JobEnding => ({ status: 'unknown', fault: 'unavailable', body: `Its workflow ${how}.` });

export async function checkWorkflow(watching: Looking, job: Job, { input, ...work }: WorkflowJob): Promise<Looked> {
  const started = { ...job, work };
  const refusal = input && (await start(watching, job, { input, ...work }));
  // Saved before the end is awaited, since only this row says that the workflow must not be started again.
  if (input && !refusal) return [started, 0];
  const ending = refusal ?? (await endingOf(watching, job));
  const pause = Math.min(Math.max(Date.now() - job.startedAt, FIRST_LOOK_MS), LONGEST_PAUSE_MS);
  return [{ ...started, ending }, ending ? 0 : pause];
}

/** Gives an ending if Temporal will never take the request. */
async function start({ client }: Watching, { call }: Job, work: WorkflowJob): Promise<JobEnding | undefined> {
  try {
    await client.workflowService.startWorkflowExecution({
      namespace: client.options.namespace,
      identity: client.options.identity,
      workflowId: jobWorkflowIdOf(call),
      workflowIdReusePolicy: REJECT_DUPLICATE,
      requestId: call.callId,
      workflowType: { name: work.type },
      taskQueue: { name: work.taskQueue },
      // Plain JSON, since the team's worker does not have Errand's encryption key.
      input: { payloads: [defaultPayloadConverter.toPayload(work.input)] },
    });
  } catch (error) {
    const { code, details } = statusOf(error) ?? {};
    if (code === GRPC_INVALID_ARGUMENT) {
      return { status: 'failed', fault: 'invalid', body: `Temporal refused to start its workflow: ${details}` };
    }
    if (code !== GRPC_ALREADY_EXISTS) throw error;
  }
  return undefined;
}

/** While the turn that began the job still waits, this asks again and again. */
async function endingOf(watching: Looking, job: Job): Promise<JobEnding | undefined> {
  for (;;) {
    const ending = await endingNow(watching, job);
    if (ending || watching.signal.aborted || Date.now() + QUICK_LOOK_MS > job.startedAt + QUICK_JOB_MS) return ending;
    await sleep(QUICK_LOOK_MS);
  }
}

async function endingNow(watching: Looking, job: Job): Promise<JobEnding | undefined> {
  const workflowId = jobWorkflowIdOf(job.call);
  const { workflowService, options } = watching.client;
  const { namespace } = options;
  const found = await unlessNotFound(
    workflowService.describeWorkflowExecution({ namespace, execution: { workflowId } }),
  );
  if (!found) return unknown('has been deleted');
  const { status, execution } = found.workflowExecutionInfo ?? {};
  // Asked for the close event of an open run, Temporal waits for it, which would hold the job's place in the worker.
  if (status === STATUS_RUNNING) return undefined;
  const { history } = await workflowService.getWorkflowExecutionHistory({
    namespace,
    execution,
    historyEventFilterType: CLOSE_EVENT_ONLY,
  });
  const [event] = history?.events ?? [];
  return event && endingIn(watching, job, event);
}

async function endingIn(watching: Looking, job: Job, event: Event): Promise<JobEnding | undefined> {
  const { catalog } = watching;
  const projected = async (body: string) => (await catalog.find(job.call.tool)?.project?.(body)) ?? body;
  const marked = async (text: string) => (await catalog.conceal?.(job.conversationId, text)) ?? text;
  const completed = event.workflowExecutionCompletedEventAttributes;
  const failed = event.workflowExecutionFailedEventAttributes;
  const timedOut = event.workflowExecutionTimedOutEventAttributes;
  // Another run carries the work on.
  if (event.workflowExecutionContinuedAsNewEventAttributes || (completed ?? failed ?? timedOut)?.newExecutionRunId) {
    return undefined;
  }
  if (completed) {
    const body = await textOf(watching, completed.result?.payloads?.[0]);
    return {
      status: 'ok',
      body: await marked(await projected(body ?? '')),
      ...(body === undefined && { note: 'Its result could not be read.' }),
    };
  }
  if (failed?.failure?.applicationFailureInfo?.type === 'ToolFailure') {
    const body = clip(await marked(failed.failure.message ?? ''), MAX_REASON_CHARS);
    return { status: 'failed', fault: 'reported', body, reason: literal(body) };
  }
  if (failed) return unknown('failed, and did not say whether it had any effect');
  if (timedOut) return unknown('timed out');
  return unknown(event.workflowExecutionCanceledEventAttributes ? 'was cancelled' : 'was terminated');
}

/** The JSON as it was written, so that long numbers keep their digits. Nothing if it is in another encoding. */
async function textOf({ temporal }: Watching, given: Payload | undefined): Promise<string | undefined> {
  let payloads = given ? [given] : [];
  for (const codec of temporal.dataConverter?.payloadCodecs?.toReversed() ?? []) {
    payloads = await codec.decode(payloads).catch(() => payloads);
  }
  const read = (bytes: Uint8Array | null | undefined) => Buffer.from(bytes ?? []).toString();
  const encoding = read(payloads[0]?.metadata?.encoding);
  if (!given || encoding === 'binary/null') return '';
  return encoding.startsWith('json/') ? read(payloads[0]?.data) : undefined;
}

/** Makes the jobs due whose workflows have closed. One request a second serves any number of running ones. */
export async function hastenClosed({ store, client, signal }: Watching): Promise<void> {
  let listedAt = Date.now();
  let known = new Set<string>();
  let hasWarned = false;

  async function list(): Promise<void> {
    const since = quoted(new Date(listedAt - LIST_LAG_MS).toISOString());
    // On SQL, Temporal lists an open run as if it closed in the far future, so the time alone would match it too.
    const closed = `ExecutionStatus != 'Running' AND CloseTime > ${since}`;
    const query = `WorkflowId STARTS_WITH ${quoted(JOB_WORKFLOW_PREFIX)} AND ${closed}`;
    const seen = new Set<string>();
    for await (const runs of listRuns(client, query)) {
      const news = runs.filter(({ runId }) => !known.has(runId));
      await store.jobs.hasten(news.map(({ workflowId }) => workflowId.slice(workflowId.lastIndexOf(':') + 1)));
      for (const { runId } of runs) seen.add(runId);
    }
    known = seen;
  }

  while (!signal.aborted) {
    const now = Date.now();
    try {
      if (await store.jobs.hasWorkflows()) await client.withDeadline(now + LIST_LAG_MS, list);
      [listedAt, hasWarned] = [now, false];
    } catch (error) {
      if (!hasWarned && !signal.aborted) log.warn({ error: messageOf(error) }, 'Could not list closed workflows');
      hasWarned = true;
    }
    await sleep(LIST_MS, undefined, { signal, ref: false }).catch(() => {});
  }
}
