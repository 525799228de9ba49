// A call that runs on outside Errand after it was dispatched: a team's workflow, or a request that was answered 202.
import type { Call, FaultKind } from './call.js';
import type { Args } from './reply.js';

/** A job that ends within this time is answered in the turn that began it. */
export const QUICK_JOB_MS = 2000;

export interface JobEnding {
  status: 'ok' | 'failed' | 'unknown';
  /** The result, or why there is none. */
  body: string;
  fault?: FaultKind;
  note?: string;
  /** The team's own words for a failure, which the user gets. */
  reason?: string;
}

export interface WorkflowJob {
  kind: 'workflow';
  type: string;
  taskQueue: string;
  /** Dropped once Temporal has confirmed the start, so that the workflow is never started again. */
  input?: Args;
}

export interface RequestJob {
  kind: 'request';
  /** Left out if only the team's backend can end the job. */
  location?: string;
  deadline: number;
  /** The API has asked not to be polled before this time. */
  notBefore?: number;
  /** Polls in a row that have failed. */
  faults?: number;
  /** For the source's credentials. */
  userId?: string;
  context: Args;
}

export interface Job {
  call: Call;
  conversationId: string;
  /** The signal whose turn began it. */
  messageId: string;
  startedAt: number;
  work: WorkflowJob | RequestJob;
  /** Set by the worker that saw the end. No signal carries it, so no sender can declare an outcome `unknown`. */
  ending?: JobEnding;
  /** How often the conversation has been told of the ending. */
  signals?: number;
}

export const JOB_WORKFLOW_PREFIX = 'errand-call:';

export const jobWorkflowIdOf = ({ tool, callId }: Pick<Call, 'tool' | 'callId'>) =>
  `${JOB_WORKFLOW_PREFIX}${tool}:${callId}`;

/** The id of the `result` signal by which a worker says that a job has ended. */
export const endSignalId = (callId: string, count: number) => `${callId}:end:${count}`;

export const isEndSignal = (signalId: string, callId: string) => signalId.startsWith(`${callId}:end:`);
