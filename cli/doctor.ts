// `errand doctor` tries each part in turn. A part that fails throws a message that says how to mend it.
import { checkModels } from '../activities/models/check-models.js';
import { loadCatalog } from '../activities/tools/catalog.js';
import { createWorkflows, openTemporal } from '../client/workflows.js';
import type { Config } from '../protocol/config/index.js';
import type { Endpoint } from '../protocol/config/model.js';
import { messageOf, UsageError } from '../support/errors.js';
import { printable } from '../support/printable.js';
import type { Context } from './context.js';
import { NO_ADDRESS } from './starter.js';
import { installedTemporal } from './temporal/find.js';
import { readNote } from './temporal/note.js';

const MODEL_TIMEOUT_MS = 60_000;

export async function doctor(context: Context): Promise<void> {
  await examine('Configuration', async () => `valid, in ${(await context.config()).dir}`);
  await examine('Temporal', () => tryTemporal(context));
  await examine('Store', async () => {
    await context.store();
    return process.env.ERRAND_STORE ? 'Postgres' : `SQLite, in ${context.dataDir}`;
  });

  const config = await context.config().catch(() => undefined);
  if (!config) return;
  await examine('Tools', () => tryTools(config));
  const { model } = config;
  if (!model) return examine('Model', async () => 'none, so rules alone answer');
  for (const endpoint of [model, ...model.fallbacks, model.summariser]) {
    if (endpoint) await examine('Model', () => tryModel(endpoint));
  }
}

async function examine(part: string, attempt: () => Promise<string>): Promise<void> {
  const show = (verdict: string, finding: string) =>
    console.log(`${verdict.padEnd(6)}${part.padEnd(15)}${printable(finding).replaceAll('\n', '\n'.padEnd(22))}`);
  try {
    show('ok', await attempt());
  } catch (error) {
    show('FAIL', messageOf(error));
    process.exitCode = 1;
  }
}

async function tryTemporal(context: Context): Promise<string> {
  const settings = await context.temporal();
  if (!process.env.TEMPORAL_ADDRESS && !(await readNote(context.dataDir))) {
    const program = installedTemporal();
    return `no TEMPORAL_ADDRESS, so errand dev will ${program ? `start ${program}` : 'install and start its own'}`;
  }
  // Not through the client, which needs the store: a fault there is no fault of Temporal's.
  const workflows = createWorkflows(settings);
  await workflows.ping().finally(workflows.close);

  const { address, namespace, taskQueue } = settings;
  const temporal = await openTemporal(settings);
  context.defer(() => temporal.connection.close());
  const { pollers } = await temporal.workflowService.describeTaskQueue({ namespace, taskQueue: { name: taskQueue } });
  const workers = pollers.length > 0 ? `${pollers.length} seen lately` : 'none; start errand worker';
  return `at ${address}. Workers on task queue "${taskQueue}": ${workers}`;
}

/** Reads each document and lists each MCP server's tools. It calls no tool, since even a read may cost something. */
async function tryTools(config: Config): Promise<string> {
  if (config.tools.some((source) => 'baseUrl' in source && source.baseUrl === NO_ADDRESS)) {
    throw new UsageError(`A baseUrl is still ${NO_ADDRESS}. Set it to the address of your API.`);
  }
  const catalog = await loadCatalog(config);
  await catalog.close();
  const writes = catalog.tools.filter(({ effect }) => effect === 'write').length;
  return `reads: ${catalog.tools.length - writes}, writes: ${writes}`;
}

async function tryModel(endpoint: Endpoint): Promise<string> {
  try {
    const signal = AbortSignal.timeout(MODEL_TIMEOUT_MS);
    await checkModels.ask(
      endpoint,
      { system: 'Answer in one word.', text: 'Ready?' },
      { conversationId: '', messageId: '', context: {}, signal },
    );
    return `${endpoint.name} answers`;
  } catch (cause) {
    const advice = 'Check its name, baseUrl and apiKey, and that its server is running.';
    throw new UsageError(`${endpoint.name} does not answer: ${messageOf(cause)}. ${advice}`, { cause });
  }
}
