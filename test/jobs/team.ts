// A team with a Temporal worker of its own.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { NativeConnection, Worker } from '@temporalio/worker';
import { installRuntime } from '../../workers/runtime.js';
import { ROOT } from '../support/index.js';

export const tripTool = (taskQueue: string, more: object = {}) => ({
  workflow: {
    name: 'bookTrip',
    description: 'Book a trip',
    parameters: { type: 'object', properties: { city: { type: 'string' }, traveller: { type: 'integer' } } },
    type: 'bookTrip',
    taskQueue,
    ...more,
  },
});

export async function startTeam(address: string, taskQueue = `team-${randomUUID()}`) {
  installRuntime();
  const [native, connection] = await Promise.all([
    NativeConnection.connect({ address }),
    Connection.connect({ address }),
  ]);
  const workflowsPath = join(ROOT, 'test/jobs/team-workflows.js');
  const worker = await Worker.create({ connection: native, taskQueue, workflowsPath });
  const running = worker.run();
  const { workflow } = new Client({ connection });
  return {
    taskQueue,
    workflow,
    /** Ends the workflow of a pending call. */
    end: ({ workflowId = '' }: { workflowId?: string }, how = 'ok') =>
      workflow.getHandle(workflowId).signal('end', how),
    async stop() {
      worker.shutdown();
      await running;
      await Promise.all([native.close(), connection.close()]);
    },
  };
}
