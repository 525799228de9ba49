import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../support/errors.js';
import type { Context } from './context.js';
import { interrupted } from './interrupt.js';
import { openGateway } from './serve.js';
import { leaveNote, readNote } from './temporal/note.js';
import { startTemporal } from './temporal/start.js';
import { openWorker } from './worker.js';

export async function dev(context: Context, { port }: { port: number }): Promise<void> {
  await Promise.race([interrupted(), run(context, port)]);
}

async function run(context: Context, port: number): Promise<void> {
  const [server] = await Promise.all([ownTemporal(context), context.config(), import('../workers/index.js')]);
  const worker = await openWorker(context);
  const { url } = await openGateway(context, { port, temporalUi: server?.ui });
  console.log(`Errand is ready at ${url}`);
  await Promise.race([worker.done, server?.done ?? worker.done]);
}

async function ownTemporal({ dataDir, defer }: Context) {
  if (process.env.TEMPORAL_ADDRESS) return undefined;
  const other = await readNote(dataDir);
  if (other) {
    throw new UsageError(`errand dev (process ${other.pid}) already uses ${dataDir}. Stop it, or give another --data.`);
  }
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const database = join(dataDir, 'temporal.db');
  const server = await startTemporal({ database, ui: true, namespace: process.env.TEMPORAL_NAMESPACE });
  defer(server.stop);
  defer(await leaveNote(dataDir, server));
  return server;
}
