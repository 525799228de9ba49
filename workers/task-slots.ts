// How many workflow tasks a worker takes on. A task that has begun must answer Temporal within seconds, so only a few
// may compete for the CPU, while the rest wait in Temporal's queue, where no timeout runs. But a task whose local
// activity is running mostly waits, for a model, an API or the store, so it lends its slot to the next one.
import type { ActivityInterceptorsFactory, CustomSlotSupplier, SlotPermit, WorkflowSlotInfo } from '@temporalio/worker';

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

  const lending: ActivityInterceptorsFactory = ({ info }) => ({
    inbound: {
      async execute(input, next) {
        const { isLocal, workflowExecution } = info;
        if (!isLocal || !workflowExecution) return next(input);
        const { runId } = workflowExecution;
        const count = (change: number) => {
          const waiting = (lent.get(runId) ?? 0) + change;
          if (waiting > 0) lent.set(runId, waiting);
          else lent.delete(runId);
          admit();
        };
        count(1);
        return next(input).finally(() => count(-1));
      },
    },
  });

  return { supplier, lending };
}
