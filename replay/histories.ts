// Runs the present workflow code over the histories of open conversations, as a worker would after a deploy.
import type { WorkflowClient } from '@temporalio/client';
import { Worker } from '@temporalio/worker';
import { readHistory } from '../client/history.js';
import { conversationsOn, listRuns, unlessNotFound } from '../client/runs.js';
import type { TemporalSettings } from '../client/temporal.js';
import { conversationIdOf } from '../protocol/names.js';
import { HISTORY_VERSION } from '../protocol/version.js';
import { messageOf } from '../support/errors.js';
import { workflowBundle } from '../workers/run.js';
import { installRuntime } from '../workers/runtime.js';

interface Checked {
  id: string;
  /** An earlier release began it, so a worker will restart it from the store instead of replaying it. */
  migrates?: true;
  /** Why the code could not carry it on. */
  error?: string;
}

/** Checks each open conversation of the task queue. */
export async function replayHistories(client: WorkflowClient, { taskQueue, dataConverter }: TemporalSettings) {
  installRuntime();
  const checked: Checked[] = [];

  async function* toReplay() {
    for await (const runs of listRuns(client, `${conversationsOn(taskQueue)} AND ExecutionStatus = 'Running'`)) {
      for (const { workflowId, runId } of runs) {
        const history = await unlessNotFound(client.getHandle(workflowId, runId).fetchHistory());
        if (!history?.events) continue;
        const id = conversationIdOf(workflowId);
        try {
          const { version } = await readHistory(client, runId, history.events);
          if (version < HISTORY_VERSION) checked.push({ id, migrates: true });
          else yield { workflowId, history };
        } catch (error) {
          checked.push({ id, error: messageOf(error) });
        }
      }
    }
  }

  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle, dataConverter }, toReplay())) {
    checked.push({ id: conversationIdOf(workflowId), error: error?.message });
  }
  return checked;
}
