import type { TemporalSettings } from '../../client/temporal.js';
import { openTemporal } from '../../client/workflows.js';
import { WORKFLOW_TYPE, workflowIdOf } from '../../protocol/names.js';
import { calls, eventually, fails, type Stage, says } from '../support/index.js';

type Errand = Pick<Stage, 'model' | 'shop' | 'store' | 'owned'> & { temporal: TemporalSettings };

/** Temporal as an operator has it, or a sender with no Errand code. */
export async function bareSender({ temporal, store, owned }: Errand) {
  const workflows = await openTemporal(temporal);
  owned({ stop: () => workflows.connection.close() });
  return {
    service: workflows.workflowService,
    workflow: (id: string) => workflows.getHandle(workflowIdOf(id)),
    signal: (id: string, signal: string, ...signalArgs: unknown[]) =>
      workflows.signalWithStart(WORKFLOW_TYPE, {
        workflowId: workflowIdOf(id),
        taskQueue: temporal.taskQueue,
        signal,
        signalArgs,
      }),
    replyTo: (id: string, messageId: string) =>
      eventually(async () => (await store.conversations.look(id, messageId)).handled?.reply),
  };
}

export type BareSender = Awaited<ReturnType<typeof bareSender>>;

/** For a model or an API that answers only once the test lets it. */
export function hold() {
  let release = () => {};
  const wait = new Promise<void>((resolve) => {
    release = resolve;
  });
  return { wait, release };
}

/** Moves that leave a model call hanging as a regular activity, which a worker gives up when it stops. */
export const hangsOnRetry = () => [fails(500), says('Lost.', { wait: hold().wait })];

/** Has the model order `product` when the user names it, and the shop hold its answer until `release`. */
export function heldOrder({ model, shop }: Pick<Errand, 'model' | 'shop'>, product: string) {
  const { wait, release } = hold();
  model.when(product, calls('placeOrder', { product, quantity: 1 }), says('Ordered.'));
  shop.on('placeOrder', { wait });
  const received = () => shop.received('placeOrder').filter(({ args }) => args.product === product);
  return { release, received, arrived: () => eventually(() => received().length > 0) };
}
