// What a run has cost Temporal, read from its history.
import { setTimeout as sleep } from 'node:timers/promises';
import type { World } from './world.js';

/** A reply can be out before its workflow task is recorded. */
const SETTLE_MS = 300;

export async function historyBytes({ temporal }: World, workflowId: string): Promise<number> {
  await sleep(SETTLE_MS);
  return (await temporal.workflow.getHandle(workflowId).describe()).historySize ?? Number.NaN;
}

/** By kind, as Temporal Cloud bills them. The local activities of one workflow task count as one. */
export async function actions({ temporal }: World, workflowId: string): Promise<Record<string, number>> {
  await sleep(SETTLE_MS);
  const events = (await temporal.workflow.getHandle(workflowId).fetchHistory()).events ?? [];
  const tasksWithLocals = events.flatMap(({ markerRecordedEventAttributes: marker }) =>
    marker?.markerName === 'core_local_activity' ? [String(marker.workflowTaskCompletedEventId)] : [],
  );
  const count = (kind: keyof (typeof events)[number]) => events.filter((event) => event[kind]).length;
  // The start is left out: it comes with the first signal or update, and the two are billed as one.
  return {
    signals: count('workflowExecutionSignaledEventAttributes'),
    updates: count('workflowExecutionUpdateAcceptedEventAttributes'),
    local: new Set(tasksWithLocals).size,
    regular: count('activityTaskScheduledEventAttributes'),
    timers: count('timerStartedEventAttributes'),
    attributes: count('upsertWorkflowSearchAttributesEventAttributes'),
  };
}
