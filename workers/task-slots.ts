// How many workflow tasks a worker takes on. A task that has begun must answer Temporal within seconds, so only a few
// may compete for the CPU, while the rest wait in Temporal's queue, where no timeout runs. But a task whose local
// activity waits for a model or an API needs no CPU, so it lends its slot to the next one.
import { Context } from '@temporalio/activity';
import type { CustomSlotSupplier, SlotPermit, WorkflowSlotInfo } from '@temporalio/worker';

const MAX_BUSY = 40;

export function createTaskSlots() {
  const queue = new Set<() => void>();
  /** By run, how many of its local activities are waiting. */
  const lent = new Map<string, number>();
  const used = new Set<SlotPermit>();

  function admit() {
    for (const grant of queue) {
      if (used.size - lent.size >= MAX_BUSY) return;
      queue.delete(grant);
      grant();
    }
  }

  const supplier: CustomSlotSupplier<WorkflowSlotInfo> = {
    type: 'custom',
    reserveSlot: (_, signal) =>
      new Promise((resolve, reject) => {
        const grant = () => resolve({});
        signal.addEventListener('abort', () => queue.delete(grant) && reject(signal.reason));
        queue.add(grant);
        admit();
      }),
    // Only an eager workflow start asks so, and Errand makes none.
    tryReserveSlot: () => null,
    markSlotUsed: ({ permit }) => void used.add(permit),
    releaseSlot({ permit }) {
      used.delete(permit);
      admit();
    },
  };

  /** Wraps an activity that mostly waits. */
  const lending =
    <Input extends unknown[], Result>(activity: (...input: Input) => Promise<Result>) =>
    async (...input: Input) => {
      const { isLocal, workflowExecution } = Context.current().info;
      if (!isLocal || !workflowExecution) return activity(...input);
      const { runId } = workflowExecution;
      const count = (change: number) => {
        const waiting = (lent.get(runId) ?? 0) + change;
        if (waiting > 0) lent.set(runId, waiting);
        else lent.delete(runId);
        admit();
      };
      count(1);
      return activity(...input).finally(() => count(-1));
    };

  return { supplier, lending };
}
