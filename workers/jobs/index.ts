// Sees running jobs to their end, outside any conversation's history, and then tells the conversation. Each step can be
// repeated: a row whose worker dies becomes due again for any other.

import { randomUUID } from 'node:crypto';
import { describeRun, encodeArgument, startRequest } from '../../client/runs.js';
import { TOP_LEVEL } from '../../protocol/assistant.js';
import { endSignalId, type Job, QUICK_JOB_MS } from '../../protocol/job.js';
import type { DueJob } from '../../store/store.js';
import { messageOf } from '../../support/errors.js';
import { log } from '../../support/log.js';
import { serveDue } from '../leases.js';
import { pollRequest } from './request.js';
import type { Looked, Looking, Watching } from './watching.js';
import { checkWorkflow, hastenClosed } from './workflow.js';

const AT_ONCE = 256;
/** How long a dead worker's rows wait for another. */
const LEASE_MS = 6000;
const RENEW_MS = 2000;
const TEMPORAL_DEADLINE_MS = 10_000;
/** Until the conversation has taken an end, it is told again: first after this, then ever more rarely. */
const SIGNAL_AGAIN_MS = 10_000;
const LONGEST_PAUSE_MS = 600_000;
const NO_ASSISTANT_MS = 30_000;
/** Time for the turn that began a job to record a quick end. */
const QUICK_MARGIN_MS = 300;

export function watchJobs(backends: Omit<Watching, 'signal'>): { stop(): Promise<unknown> } {
  const stopping = new AbortController();
  const watching = { ...backends, signal: stopping.signal };
  const { store, signal } = watching;
  const done = Promise.all([
    hastenClosed(watching),
    serveDue({
      atOnce: AT_ONCE,
      watch: store.jobs.watch,
      nextDue: store.jobs.nextDue,
      take: (limit) => store.jobs.take({ limit, leaseMs: LEASE_MS }),
      handle: (due) => handle(watching, due),
      warn: (error) => signal.aborted || log.warn({ error: messageOf(error) }, 'Could not follow a running call'),
      signal,
    }),
  ]);
  return {
    stop() {
      stopping.abort();
      return done;
    },
  };
}

async function handle(watching: Watching, { id, conversationId, job }: DueJob): Promise<void> {
  const { store, client } = watching;
  const withDeadline = <Result>(work: () => Promise<Result>) =>
    client.withDeadline(Date.now() + TEMPORAL_DEADLINE_MS, work);
  const { assistant = TOP_LEVEL } = (await store.conversations.look(conversationId)).conversation ?? {};
  const catalog = watching.catalogs.get(assistant);
  // Another worker may have the assistant, or it may be put back.
  if (!catalog) return store.jobs.postpone(id, NO_ASSISTANT_MS);
  if (!job) {
    // Postponed first, since the turn that delivers a notice sets the next wake-up.
    await store.jobs.postpone(id, SIGNAL_AGAIN_MS);
    return withDeadline(() => wakeUp(watching, conversationId));
  }

  const lease = setInterval(() => store.jobs.postpone(id, LEASE_MS).catch(() => {}), RENEW_MS);
  const looked = await withDeadline(() => look({ ...watching, catalog }, job)).finally(() => clearInterval(lease));
  await store.jobs.save(...looked);
}

function look(watching: Looking, job: Job): Promise<Looked> {
  if (job.ending) return signalEnd(watching, job);
  return job.work.kind === 'workflow' ? checkWorkflow(watching, job, job.work) : pollRequest(watching, job, job.work);
}

/** The signal also starts the workflow if it has been terminated. */
async function signalEnd({ store, client, temporal }: Watching, job: Job): Promise<Looked> {
  const { call, conversationId, startedAt, signals = 0 } = job;
  // The turn that began the job may still be waiting for a quick end, and then reports it with no signal.
  const early = startedAt + QUICK_JOB_MS + QUICK_MARGIN_MS - Date.now();
  if (early > 0) return [job, early];

  // If the journal has the outcome, a turn is reporting it, and needs a signal only if that turn never ends.
  const isTaken = signals === 0 && (await store.calls.get(call.callId))?.status !== 'running';
  if (!isTaken) {
    const payload = {
      id: endSignalId(call.callId, signals),
      callId: call.callId,
      stamp: { store: store.id, after: 0 },
    };
    await client.workflowService.signalWithStartWorkflowExecution({
      ...(await startRequest(client, conversationId, { taskQueue: temporal.taskQueue, storeId: store.id })),
      requestId: randomUUID(),
      signalName: 'result',
      signalInput: await encodeArgument(temporal, payload),
    });
  }
  return [{ ...job, signals: signals + 1 }, Math.min(SIGNAL_AGAIN_MS * 2 ** signals, LONGEST_PAUSE_MS)];
}

/** A run that begins with an empty inbox loads the stored state, and delivers the notices that are due. */
async function wakeUp({ store, client, temporal }: Watching, conversationId: string): Promise<void> {
  if ((await describeRun(client, conversationId))?.open) return;
  await client.workflowService.startWorkflowExecution({
    ...(await startRequest(client, conversationId, { taskQueue: temporal.taskQueue, storeId: store.id })),
    requestId: randomUUID(),
    input: await encodeArgument(temporal, { inbox: [] }),
  });
}
