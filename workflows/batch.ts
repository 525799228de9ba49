// A batch replay: each conversation runs as a child, in the real workflow, with all its turns in its inbox at once.
import { continueAsNew, executeChild, proxyLocalActivities } from '@temporalio/workflow';
import { newConversation } from '../protocol/conversation.js';
import { WORKFLOW_TASK_TIMEOUT_MS, workflowIdOf } from '../protocol/names.js';
import type { Batch, BatchActivities } from '../protocol/replay.js';
import { conversation } from './conversation.js';

/** Keeps the history of a run small, whatever the size of the batch. */
const CONVERSATIONS_A_RUN = 200;

const { turnOver } = proxyLocalActivities<BatchActivities>({
  startToCloseTimeout: '5m',
  retry: { maximumAttempts: 1 },
});

export async function replayBatch({ concurrency, begun }: Batch): Promise<void> {
  const end = begun + CONVERSATIONS_A_RUN;
  let count = begun;
  let exhausted = false;

  async function lane(): Promise<void> {
    for (let ended: number | undefined; ; ) {
      const next = count < end && !exhausted ? count++ : undefined;
      const opened = await turnOver({ ended, next });
      if (!opened) {
        exhausted ||= next !== undefined;
        return;
      }
      await executeChild(conversation, {
        workflowId: workflowIdOf(opened.conversationId),
        workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT_MS,
        args: [{ conversation: newConversation(), inbox: opened.inbox, complete: true }],
      });
      ended = next;
    }
  }

  await Promise.all(Array.from({ length: concurrency }, lane));
  if (!exhausted) await continueAsNew<typeof replayBatch>({ concurrency, begun: count });
}
