// Runs the present workflow code over the histories of open conversations, as a worker would after a deploy.
import type { WorkflowClient } from '@temporalio/client';
import { Worker } from '@temporalio/worker';
import type { TemporalSettings } from '../client/temporal.js';
import { conversationIdOf, WORKFLOW_TYPE } from '../protocol/names.js';
import { workflowBundle } from '../workers/run.js';
import { installRuntime } from '../workers/runtime.js';

/** Gives each open conversation of the task queue, with an `error` if the code could not carry it on. */
export async function* replayHistories(client: WorkflowClient, { taskQueue, dataConverter }: TemporalSettings) {
  installRuntime();
  const query = `WorkflowType = '${WORKFLOW_TYPE}' AND ExecutionStatus = 'Running' AND TaskQueue = ${JSON.stringify(taskQueue)}`;
  const histories = client.list({ query }).intoHistories();
  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle, dataConverter }, histories)) {
    yield { id: conversationIdOf(workflowId), error: error?.message };
  }
}
