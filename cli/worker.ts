import type { Context } from './context.js';
import { interrupted } from './interrupt.js';

export async function worker(context: Context, _options: { metricsPort?: number; metricsHost: string }): Promise<void> {
  const run = async () => {
    const { done } = await openWorker(context);
    const { address, taskQueue } = await context.temporal();
    console.log(`The worker takes task queue "${taskQueue}" of Temporal at ${address}.`);
    await done;
  };
  await Promise.race([interrupted(), run()]);
}

export async function openWorker(context: Context) {
  const config = await context.config();
  const [{ startWorker }, store] = await Promise.all([import('../workers/index.js'), context.store()]);
  const running = await startWorker({ config, store, temporal: await context.temporal() });
  context.defer(() => running.stop());
  return running;
}
