// How each step runs on Temporal. A step is a local activity while it is quick; a retry, a write, and a step that was
// slow last time are regular activities, which heartbeat, hold up no signal, and show in the UI while they run.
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
import {
  type Activities,
  type Admission,
  type Early,
  OVERTAKEN,
  type Setback,
  type StepRef,
  setbackOf,
} from '../protocol/steps.js';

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
  refuse: { startToCloseTimeout: '1m', retry: { ...backoff, maximumAttempts: 5 } },
} satisfies Record<Name, ActivityOptions>;

const HEARTBEAT_TIMEOUT_MS = 4000;
const DEFAULT_RETRY_DELAY_MS = 200;

export interface StepOptions<N extends Name> {
  ref: StepRef;
  request: Parameters<Activities[N]>[1];
  /** What the Temporal UI shows for the step. */
  summary: string;
  /** Runs it as a regular activity from the first attempt. */
  regular?: boolean;
  /** Its first attempt, if that was run ahead. */
  early?: Early;
}

export async function runStep<N extends Name>(name: N, options: StepOptions<N>): Promise<Result<N>> {
  const { ref, request, summary, early } = options;
  const policy = POLICIES[name];
  const schedule = (ref: StepRef, summary: string) =>
    scheduleActivity<Result<N>>(name, [ref, request], { ...policy, heartbeatTimeout: HEARTBEAT_TIMEOUT_MS, summary });
  const retry = async ({ cause, delayMs = DEFAULT_RETRY_DELAY_MS }: Setback) => {
    await sleep(delayMs, { summary: `Back off: ${cause}` });
    return schedule({ ...ref, tried: 1 }, `${summary}, again: ${cause}`);
  };
  if (early) return 'result' in early ? (early.result as Result<N>) : retry(early.setback);
  if (options.regular || hasLongTasks()) return schedule(ref, summary);

  try {
    const { startToCloseTimeout } = policy;
    return await scheduleLocalActivity<Result<N>>(name, [ref, request], {
      startToCloseTimeout,
      retry: { maximumAttempts: 1 },
      summary,
    });
  } catch (error) {
    if (isOvertaken(error) || CancellationScope.current().consideredCancelled) throw error;
    return retry(setbackOf(failureOf(error)));
  }
}

export async function runAdmit(options: StepOptions<'admit'>): Promise<Admission> {
  const admission = await runStep('admit', options);
  if (admission.payload) options.request.item.payload = admission.payload;
  return admission;
}

export function refTo({ turn, storeId }: Conversation, messageId: string): StepRef {
  const { workflowId, runId } = workflowInfo();
  return { conversationId: conversationIdOf(workflowId), turn: turn + 1, messageId, runId, storeId };
}

/** A bare signal starts a run with a long task timeout. A local activity would hold a `cancel`, or recovery, up for it. */
export const hasLongTasks = () => workflowInfo().taskTimeoutMs > WORKFLOW_TASK_TIMEOUT_MS;

export const isOvertaken = (error: unknown) => failureOf(error)?.type === OVERTAKEN;

/** A step that was cancelled, or has used up its attempts, costs its turn and nothing more. */
export function unlessFailed<T>(step: Promise<T>): Promise<T | undefined> {
  return step.catch((error: unknown) => (isOvertaken(error) ? Promise.reject(error) : undefined));
}

function failureOf(error: unknown): ApplicationFailure | undefined {
  const cause = error instanceof ActivityFailure ? error.cause : error;
  return cause instanceof ApplicationFailure ? cause : undefined;
}
