// A conversation's runs in Temporal, and which deployment each belongs to. These use the service's own requests: the
// SDK's client would encrypt the memo, which a deployment with another key must be able to read.
import type { WorkflowClient } from '@temporalio/client';
import type { temporal } from '@temporalio/proto';
import { WORKFLOW_TASK_TIMEOUT_MS, WORKFLOW_TYPE, workflowIdOf } from '../protocol/names.js';
import type { TemporalSettings } from './temporal.js';
import { statusOf } from './temporal-errors.js';

/** The memo field that names a run's store. A run passes its memo on when it continues as new. */
const STORE_MEMO = 'errandStore';
const GRPC_NOT_FOUND = 5;
const STATUS_RUNNING = 1;
const STATUS_CANCELLED = 4;
const STATUS_TERMINATED = 5;
const TASK_SCHEDULED = 1;

export interface Deployment {
  taskQueue: string;
  /** Unknown for a run that a bare signal started. */
  storeId?: string;
}

export interface Run extends Deployment {
  workflowId: string;
  runId: string;
  /** The same for all the runs that continue one another. */
  firstRunId?: string;
  open: boolean;
  cancelled?: boolean;
  terminatedAt?: number;
}

export const belongsTo = (run: Deployment, { taskQueue, storeId }: Deployment) =>
  run.taskQueue === taskQueue && (!run.storeId || !storeId || run.storeId === storeId);

/** What every request that may start a conversation's workflow has in common. */
export async function startRequest(client: WorkflowClient, conversationId: string, { taskQueue, storeId }: Deployment) {
  const { defaultPayloadConverter, msToTs } = await import('@temporalio/common');
  return {
    namespace: client.options.namespace,
    identity: client.options.identity,
    workflowId: workflowIdOf(conversationId),
    workflowType: { name: WORKFLOW_TYPE },
    taskQueue: { name: taskQueue },
    workflowTaskTimeout: msToTs(WORKFLOW_TASK_TIMEOUT_MS),
    memo: storeId ? { fields: { [STORE_MEMO]: defaultPayloadConverter.toPayload(storeId) } } : undefined,
  };
}

/** The one argument of a workflow or a signal. */
export async function encodeArgument({ dataConverter }: TemporalSettings, value: unknown) {
  const { defaultPayloadConverter } = await import('@temporalio/common');
  let payloads = [defaultPayloadConverter.toPayload(value)];
  for (const codec of dataConverter?.payloadCodecs ?? []) payloads = await codec.encode(payloads);
  return { payloads };
}

/** Without `runId`, the conversation's latest run. `busy`: a worker has work to do for it. `unserved`: none has taken it. */
export async function describeRun(
  { workflowService, options }: WorkflowClient,
  conversationId: string,
  runId?: string,
) {
  const execution = { workflowId: workflowIdOf(conversationId), runId };
  const found = await unlessNotFound(
    workflowService.describeWorkflowExecution({ namespace: options.namespace, execution }),
  );
  if (!found?.workflowExecutionInfo) return undefined;
  const busy = Boolean(found.pendingWorkflowTask) || found.pendingActivities.length > 0;
  return { ...toRun(found.workflowExecutionInfo), busy, unserved: found.pendingWorkflowTask?.state === TASK_SCHEDULED };
}

/** Terminates the run if it is open. Temporal removes the history in the background. */
export async function deleteRun({ workflowService, options }: WorkflowClient, conversationId: string, runId: string) {
  const workflowExecution = { workflowId: workflowIdOf(conversationId), runId };
  await unlessNotFound(workflowService.deleteWorkflowExecution({ namespace: options.namespace, workflowExecution }));
}

/** The runs that match a visibility query, a page at a time. Temporal's list lags behind what `describeRun` gives. */
export async function* listRuns({ workflowService, options }: WorkflowClient, query: string): AsyncGenerator<Run[]> {
  let nextPageToken: Uint8Array | undefined;
  do {
    const page = await workflowService.listWorkflowExecutions({ namespace: options.namespace, query, nextPageToken });
    yield page.executions.map(toRun);
    nextPageToken = page.nextPageToken;
  } while (nextPageToken?.length);
}

/** A string as a visibility query takes it. */
export const quoted = (text: string) => `'${text.replace(/['\\]/g, '\\$&')}'`;

export const conversationsOn = (taskQueue: string) =>
  `WorkflowType = ${quoted(WORKFLOW_TYPE)} AND TaskQueue = ${quoted(taskQueue)}`;

/** Gives nothing if Temporal has no such run, or if the request needs an open run and this one has closed. */
export const unlessNotFound = <Answer>(request: Promise<Answer>) =>
  request.catch((error: unknown) => {
    const status = statusOf(error);
    // A missing namespace has the same code.
    if (status?.code === GRPC_NOT_FOUND && !/^namespace /i.test(status.details)) return undefined;
    if (error instanceof Error && error.name === 'WorkflowNotFoundError') return undefined;
    throw error;
  });

function toRun(info: temporal.api.workflow.v1.IWorkflowExecutionInfo): Run {
  const memo = info.memo?.fields?.[STORE_MEMO]?.data;
  return {
    workflowId: info.execution?.workflowId ?? '',
    runId: info.execution?.runId ?? '',
    firstRunId: info.firstRunId ?? undefined,
    open: info.status === STATUS_RUNNING,
    cancelled: info.status === STATUS_CANCELLED,
    terminatedAt: info.status === STATUS_TERMINATED ? Number(info.closeTime?.seconds) * 1000 : undefined,
    taskQueue: info.taskQueue ?? '',
    storeId: memo ? JSON.parse(Buffer.from(memo).toString()) : undefined,
  };
}
