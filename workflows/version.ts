// Workflow code keeps no old path, so it must not act on a run that an earlier release began. Such a run stands still
// until a worker restarts it from the store.
import { patched, workflowInfo } from '@temporalio/workflow';
import { HISTORY_VERSION, patchIdOf } from '../protocol/version.js';

/**
 * The workflow's first line. It marks a new run with the version, once, and fails every task of an earlier release's run.
 * `inputVersion` is the `HISTORY_VERSION` that the previous run passed on when it continued as new.
 */
export function requireCurrentHistory(inputVersion: number | undefined): void {
  // An earlier release may have continued as new just before it stopped. That run has no history yet, but an old input.
  const hasOldInput = workflowInfo().continuedFromExecutionRunId !== undefined && inputVersion !== HISTORY_VERSION;
  if (hasOldInput || !patched(patchIdOf(HISTORY_VERSION))) {
    throw new Error('Another release of Errand began this run. A worker of the latest one restarts it from the store.');
  }
}
