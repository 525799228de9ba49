import { join, resolve } from 'node:path';
import { UsageError } from '../support/errors.js';
import { namesTemporal } from '../support/temporal-env.js';
import type { Context } from './context.js';
import { makeDataDir } from './data-dir.js';
import { interrupted } from './interrupt.js';
import { reloadOnSave } from './reload/index.js';
import { openGateway } from './serve.js';
import { leaveNote, readNote } from './temporal/note.js';
import { startTemporal } from './temporal/start.js';
import { openWorker } from './worker.js';

interface DevOptions {
  port: number;
  suggest: string;
}

export async function dev(context: Context, options: DevOptions): Promise<void> {
  await Promise.race([interrupted(), run(context, options)]);
}

async function run(context: Context, { port, suggest }: DevOptions): Promise<void> {
  const keepReloading = reloadOnSave(context);
  const config = await context.config();
  const [server] = await Promise.all([ownTemporal(context), warmUp(context)]);
  const worker = await openWorker(context);
  const gateway = await openGateway(context, { port, temporalUi: server?.ui });
  const { url } = gateway;
  // The worker stops first, so that a caller whose turn ends meanwhile still gets its reply.
  context.defer(worker.stop);

  const { address } = await context.temporal();
  const body = JSON.stringify({ text: suggest }).replaceAll("'", "'\\''");
  const key = process.env.ERRAND_API_KEY ? ' -H "authorization: Bearer $ERRAND_API_KEY"' : '';
  console.log(`Errand is ready. Ctrl-C stops it.

  Chat and API  ${url}
  Temporal      ${address}${server ? `, with its UI at ${server.ui}` : ''}
  Staff desk    ${url}/desk
  Model         ${config.model?.name ?? 'none, so rules answer'}
  Data          ${context.dataDir}${process.env.ERRAND_STORE ? ', and the Postgres of ERRAND_STORE' : ''}

Saving the configuration, or a file that it uses, reloads every key. Only environment variables need a restart.
Talk to it in the browser, with "npx errand chat", or with:

  curl ${url}/v1/conversations/demo/messages${key} -H 'content-type: application/json' -d '${body}'
`);
  await Promise.race([keepReloading([worker, gateway]), worker.done, server?.done ?? worker.done]);
}

/** What can be done while Temporal starts. */
async function warmUp(context: Context): Promise<void> {
  await Promise.all([import('../workers/index.js'), import('../gateway/index.js'), import('../client/index.js')]);
  await context.store();
}

async function ownTemporal({ dataDir, configPath, defer }: Context) {
  if (namesTemporal()) return undefined;
  const other = await readNote(dataDir);
  if (other) {
    throw new UsageError(`errand dev (process ${other.pid}) already uses ${dataDir}. Stop it, or give another --data.`);
  }
  await makeDataDir(dataDir);
  const database = join(dataDir, 'temporal.db');
  const server = await startTemporal({ database, ui: true, namespace: process.env.TEMPORAL_NAMESPACE });
  defer(server.stop);
  defer(
    await leaveNote(dataDir, { address: server.address, ui: server.ui, config: configPath && resolve(configPath) }),
  );
  return server;
}
