import { setFlagsFromString } from 'node:v8';
import type { Context } from './context.js';
import { interrupted } from './interrupt.js';
import { HANGUP_HINT, reloadOnHangup } from './reload/index.js';

interface WorkerOptions {
  metricsPort?: number;
  metricsHost: string;
}

/**
 * Under light load V8 collects a worker's whole heap every hundred turns or so, and each time one turn takes three times
 * as long. With this it waits until the heap has tripled. It holds for the process, so `startWorker` does not set it.
 */
export const HEAP_FLAG = '--heap-growing-percent=200';

export async function worker(context: Context, { metricsPort, metricsHost }: WorkerOptions): Promise<void> {
  const run = async () => {
    if (metricsPort !== undefined) {
      const { startMetrics } = await import('./metrics.js');
      const metrics = await startMetrics(metricsPort, metricsHost);
      context.defer(metrics.stop);
      console.log(`Metrics are at ${metrics.url}`);
    }
    const starting = openWorker(context);
    reloadOnHangup(context, starting);
    const { done } = await starting;
    const { address, taskQueue } = await context.temporal();
    console.log(`The worker takes task queue "${taskQueue}" of Temporal at ${address}.`);
    console.log(HANGUP_HINT);
    await done;
  };
  await Promise.race([interrupted(), run()]);
}

export async function openWorker(context: Context) {
  setFlagsFromString(HEAP_FLAG);
  const config = await context.config();
  const [{ startWorker }, store] = await Promise.all([import('../workers/index.js'), context.store()]);
  await (await context.client()).ping();
  const running = await startWorker({ config, store, temporal: await context.temporal() });
  context.defer(running.stop);
  return running;
}
