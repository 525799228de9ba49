// How a call becomes a job. A step only records it: workers/jobs/ starts the workflow or polls, and notes the end.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, type JobEnding, jobWorkflowIdOf, QUICK_JOB_MS } from '../../protocol/job.js';
import { MAX_RUNNING_JOBS } from '../../protocol/names.js';
import type { Pended } from '../../protocol/steps.js';
import type { Success, Tool } from '../../protocol/tool.js';
import type { Attempt } from './attempt.js';
import { TOO_MANY_JOBS } from './authorize.js';
import { withBound } from './bind.js';
import { type Ending, failed } from './scope.js';

const RECHECK_MS = 50;
/** The first poll comes this soon, so that a quick job is answered in its own turn. */
const FIRST_POLL_MS = 1000;

export const leavesRunning = (tool: Tool, { httpStatus }: Success) => httpStatus === 202 && tool.override.finish;

/** Gives an ending if the workflow cannot be started. */
export async function beginWorkflow(attempt: Attempt, tool: Tool): Promise<Ending | undefined> {
  const built = tool.inputOf?.(withBound(tool, attempt.call.args, attempt.context.context));
  if (!built || !tool.workflow) throw new Error(`${tool.name} starts no workflow.`);
  if ('fault' in built) return failed('failed', built.fault);
  return begin(attempt, { kind: 'workflow', ...tool.workflow, input: built.input }, 0);
}

/** For a success that `leavesRunning`. */
export function beginRequest(attempt: Attempt, tool: Tool, { location, retryAfterMs = 0 }: Success) {
  const { poll, within = 0 } = tool.override.finish ?? {};
  const { userId, context } = attempt.context;
  const now = Date.now();
  const polled = poll === undefined ? undefined : location;
  const firstLook = polled ? Math.max(Math.min(poll ?? 0, FIRST_POLL_MS), retryAfterMs) : within;
  return begin(
    attempt,
    { kind: 'request', location: polled, deadline: now + within, notBefore: now + retryAfterMs, userId, context },
    Math.min(firstLook, within),
  );
}

async function begin({ store, call, record, context }: Attempt, work: Job['work'], ms: number) {
  const { conversationId, messageId } = context;
  const job = { call, conversationId, messageId, startedAt: Date.now(), work };
  // Reads go side by side, so only the store can count them. A write was counted before it was sent.
  const limit = call.effect === 'read' ? MAX_RUNNING_JOBS : undefined;
  return (await store.jobs.begin(record, job, { ms, limit })) ? undefined : TOO_MANY_JOBS;
}

/** The job's ending, if it comes soon enough for the turn that began it. */
export async function quickEnding({ store }: Attempt, begun: Job): Promise<JobEnding | undefined> {
  const { call, work, startedAt } = begun;
  const until = Math.min(startedAt, Date.now()) + QUICK_JOB_MS;
  const canEnd = work.kind === 'workflow' || (work.location !== undefined && (work.notBefore ?? 0) < until);
  let { ending } = begun;
  while (canEnd && !ending && Date.now() < until) {
    await sleep(RECHECK_MS);
    ending = (await store.jobs.get(call.callId))?.ending;
  }
  return ending;
}

export const pendedFor = ({ call, work }: Job): Pended => ({
  waitingFor: 'job',
  changes: work.kind === 'workflow' ? { workflowId: jobWorkflowIdOf(call) } : {},
});
