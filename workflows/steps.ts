// How each step runs on Temporal. A step is a local activity while it is quick; a retry, a write, and a step that the
// worker does not know to be quick are regular activities, which heartbeat, hold up no signal, and show in the UI while they run.
import {
  ActivityFailure,
  type ActivityOptions,
  ApplicationFailure,
  CancellationScope,
  scheduleActivity,
  scheduleLocalActivity,
  sleep,
  workflowInfo,
} from '@temporalio/workflow';
import type { Conversation } from '../protocol/conversation.js';
import { conversationIdOf, WORKFLOW_TASK_TIMEOUT_MS } from '../protocol/names.js';
import { STALE_TURN } from '../protocol/recovery.js';
import type { Activities, StepRef } from '../protocol/steps.js';

type Name = keyof Activities;
type Result<N extends Name> = { [Each in Name]: Awaited<ReturnType<Activities[Each]>> }[N];

/** What a fault in code throws. Unlike a store that is down, it will not pass. */
const BUGS = ['TypeError', 'RangeError', 'ReferenceError', 'SyntaxError'];

const backoff = { initialInterval: 500, backoffCoefficient: 2, maximumInterval: 10_000 };

// `propose` and `execute` count their own attempts at a model or an API, and end with a value. Their limits here are
// for dead workers and a store that is down. The others need only the store, and wait for it as long as it takes.
const POLICIES = {
  admit: { startToCloseTimeout: '30m', retry: { ...backoff, nonRetryableErrorTypes: BUGS } },
  propose: { startToCloseTimeout: '30m', retry: { ...backoff, maximumAttempts: 12 } },
  execute: { startToCloseTimeout: '30m', retry: { ...backoff, maximumAttempts: 30 } },
  commit: { startToCloseTimeout: '2m', retry: { ...backoff, nonRetryableErrorTypes: BUGS } },
  refuse: { startToCloseTimeout: '1m', retry: { ...backoff, nonRetryableErrorTypes: BUGS } },
  answer: { startToCloseTimeout: '1m', retry: { ...backoff, nonRetryableErrorTypes: BUGS } },
} satisfies Record<Name, ActivityOptions>;

const HEARTBEAT_TIMEOUT_MS = 5000;
const DEFAULT_RETRY_DELAY_MS = 200;

export interface StepOptions<N extends Name> {
  ref: StepRef;
  request: Parameters<Activities[N]>[1];
  /** What the Temporal UI shows for the step. */
  summary: string;
  /** Runs it as a regular activity from the first attempt. */
  regular?: boolean;
}

export async function runStep<N extends Name>(name: N, options: StepOptions<N>): Promise<Result<N>> {
  const { ref, request, summary } = options;
  const policy = POLICIES[name];
  const schedule = (ref: StepRef, summary: string) =>
    scheduleActivity<Result<N>>(name, [ref, request], { ...policy, heartbeatTimeout: HEARTBEAT_TIMEOUT_MS, summary });
  if (options.regular || hasLongTasks()) return schedule(ref, summary);

  try {
    const { startToCloseTimeout } = policy;
    return await scheduleLocalActivity<Result<N>>(name, [ref, request], {
      startToCloseTimeout,
      retry: { maximumAttempts: 1 },
      summary,
    });
  } catch (error) {
    if (isStale(error) || CancellationScope.current().consideredCancelled) throw error;
    const failure = failureOf(error);
    const [cause, delayMs] = [failure?.message.slice(0, 80) ?? 'it was interrupted', failure?.details?.[0]];
    await sleep(typeof delayMs === 'number' ? delayMs : DEFAULT_RETRY_DELAY_MS, { summary: `Back off: ${cause}` });
    return schedule({ ...ref, tried: 1 }, `${summary}, again: ${cause}`);
  }
}

export function refTo({ turn, storeId, assistant }: Conversation, messageId: string): StepRef {
  const { workflowId, runId } = workflowInfo();
  return { conversationId: conversationIdOf(workflowId), turn: turn + 1, messageId, runId, storeId, assistant };
}

/** A bare signal starts a run with a long task timeout. A local activity would hold a `cancel`, or recovery, up for it. */
export const hasLongTasks = () => workflowInfo().taskTimeoutMs > WORKFLOW_TASK_TIMEOUT_MS;

export const isStale = (error: unknown) => failureOf(error)?.type === STALE_TURN;

/** A step that was cancelled, or has used up its attempts, costs its turn and nothing more. */
export function unlessFailed<T>(step: Promise<T>): Promise<T | undefined> {
  return step.catch((error: unknown) => (isStale(error) ? Promise.reject(error) : undefined));
}

function failureOf(error: unknown): ApplicationFailure | undefined {
  const cause = error instanceof ActivityFailure ? error.cause : error;
  return cause instanceof ApplicationFailure ? cause : undefined;
}
