// What a run has cost Temporal, read from its history.

import { setTimeout as sleep } from 'node:timers/promises';
import { tsToMs } from '@temporalio/common';
import { sum } from './measure.js';
import type { World } from './world.js';

/** A reply can be out before its workflow task is recorded. */
const SETTLE_MS = 300;

export async function historyBytes({ temporal }: World, workflowId: string): Promise<number> {
  await sleep(SETTLE_MS);
  return (await temporal.workflow.getHandle(workflowId).describe()).historySize ?? Number.NaN;
}

/** By kind, as Temporal Cloud bills them. The local activities of one workflow task count as one. A task in which none ends is missed. */
export async function actions(
  { temporal }: World,
  workflowId: string,
  beatMs = Infinity,
): Promise<Record<string, number>> {
  await sleep(SETTLE_MS);
  const events = (await temporal.workflow.getHandle(workflowId).fetchHistory()).events ?? [];
  const tasksWithLocals = events.flatMap(({ markerRecordedEventAttributes: marker }) =>
    marker?.markerName === 'core_local_activity' ? [String(marker.workflowTaskCompletedEventId)] : [],
  );
  const timeOf = (eventId: unknown) => tsToMs(events[Number(eventId) - 1]?.eventTime);
  // History holds no heartbeats, so they are worked out from how long each regular activity ran.
  const heartbeats = events.map(({ eventId, activityTaskCompletedEventAttributes: ended }) =>
    ended ? Math.floor((timeOf(eventId) - timeOf(ended.startedEventId)) / beatMs) : 0,
  );
  const count = (kind: keyof (typeof events)[number]) => events.filter((event) => event[kind]).length;
  // The start is left out: it comes with the first signal or update, and the two are billed as one.
  return {
    signals: count('workflowExecutionSignaledEventAttributes'),
    updates: count('workflowExecutionUpdateAcceptedEventAttributes'),
    local: new Set(tasksWithLocals).size,
    regular: count('activityTaskScheduledEventAttributes'),
    heartbeats: sum(heartbeats),
    timers: count('timerStartedEventAttributes'),
    attributes: count('upsertWorkflowSearchAttributesEventAttributes'),
  };
}
