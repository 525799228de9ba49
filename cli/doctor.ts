// `errand doctor` tries each part in turn. A part that fails throws a message that says how to mend it.

import { loadPolicy } from '../activities/calls/policy/index.js';
import { complete } from '../activities/models/complete.js';
import { ModelFailure } from '../activities/models/failure.js';
import { isWrittenCall, writtenCallFailure } from '../activities/models/written-call.js';
import { canDrawPages, NO_PAGE_IMAGES } from '../activities/prompt/pdf.js';
import { MAX_TOOLS } from '../activities/prompt/shortlist.js';
import { definitionOf } from '../activities/prompt/tool-definition.js';
import { loadCatalog } from '../activities/tools/catalog.js';
import { createWorkflows, openTemporal } from '../client/workflows.js';
import type { ToolDefinition } from '../protocol/checks.js';
import { configsOf, faultOf } from '../protocol/config/assistants.js';
import type { Config } from '../protocol/config/index.js';
import type { Endpoint } from '../protocol/config/model.js';
import type { Tool } from '../protocol/tool.js';
import { messageOf, UsageError } from '../support/errors.js';
import { printable } from '../support/printable.js';
import { createShare, type Share } from '../support/share.js';
import { namesTemporal } from '../support/temporal-env.js';
import { configFor } from './assistant.js';
import type { Context } from './context.js';
import { NO_ADDRESS } from './starter.js';
import { installedTemporal } from './temporal/find.js';
import { readNote } from './temporal/note.js';
import { describeSearchAttributes } from './temporal/search-attributes.js';

const MODEL_TIMEOUT_MS = 60_000;
const PROBE = {
  name: 'report_ready',
  description: 'Reports that you are ready.',
  parameters: { type: 'object', properties: {} },
};

export async function doctor(context: Context, { assistant }: { assistant?: string }): Promise<void> {
  await examine('Configuration', async () => `valid, in ${(await configFor(context, assistant)).dir}`);
  await examine('Temporal', () => tryTemporal(context));
  await examine('Store', async () => {
    await (await context.store()).probe();
    return process.env.ERRAND_STORE ? 'Postgres' : `SQLite, in ${context.dataDir}`;
  });

  const config = await configFor(context, assistant).catch(() => undefined);
  if (!config) return;
  const share = createShare();
  const configs = assistant === undefined ? configsOf(config) : [config];
  for (const each of configs) {
    if (configs.length > 1) console.log(`\nAssistant ${each.assistant}`);
    await examineAssistant(context, each, share);
  }
}

async function examineAssistant(context: Context, config: Config, share: Share): Promise<void> {
  let tools: readonly Tool[] = [];
  await examine('Tools', async () => {
    tools = await loadTools(context, config, share).catch((cause: unknown) => {
      throw new UsageError(faultOf(config, messageOf(cause)), { cause });
    });
    const writes = tools.filter(({ effect }) => effect === 'write').length;
    return `reads: ${tools.length - writes}, writes: ${writes}`;
  });
  const { model } = config;
  if (!model) return examine('Model', async () => 'none, so rules alone answer');
  const definitions = [PROBE, ...tools.slice(0, MAX_TOOLS - 1).map(definitionOf)];
  // A request costs something, so assistants with the same model and tools share one.
  const tryOnce = (endpoint: Endpoint, offered: ToolDefinition[]) =>
    examine('Model', () => share(['model', endpoint, offered], () => tryModel(endpoint, offered)));
  for (const endpoint of [model, ...model.fallbacks]) await tryOnce(endpoint, definitions);
  const { summariser } = model;
  if (summariser) await tryOnce(summariser, []);
  if (model.images && !canDrawPages()) await examine('PDF', async () => `no page images. ${NO_PAGE_IMAGES}`);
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
  if (!namesTemporal() && !(await readNote(context.dataDir))) {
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
  return `at ${address}. Workers on task queue "${taskQueue}": ${workers}\n${await describeSearchAttributes(settings)}`;
}

/** Reads each document and lists each MCP server's tools. It calls no tool, since even a read may cost something. */
async function loadTools(context: Context, config: Config, share: Share): Promise<readonly Tool[]> {
  if (config.tools.some((source) => 'baseUrl' in source && source.baseUrl === NO_ADDRESS)) {
    throw new UsageError(`A baseUrl is still ${NO_ADDRESS}. Set it to the address of your API.`);
  }
  const catalog = await loadCatalog(config, undefined, share);
  context.defer(() => catalog.close());
  await loadPolicy(config, catalog);
  return catalog.tools;
}

/** Sends the team's own tools, since one schema that the server dislikes fails every turn. No call is carried out. */
async function tryModel(endpoint: Endpoint, tools: ToolDefinition[]): Promise<string> {
  const { name } = endpoint;
  const text = tools.length > 0 ? `Call ${PROBE.name}.` : 'Ready?';
  try {
    const request = { system: 'Be brief.', entries: [{ role: 'user' as const, text }], tools };
    const response = await complete(endpoint, request, { signal: AbortSignal.timeout(MODEL_TIMEOUT_MS) });
    if (response.calls.length > 0) return `${name} answers, and calls tools`;
    if (isWrittenCall(response.text, tools)) throw writtenCallFailure();
    if (!response.text.trim()) throw new ModelFailure('transient', 'the answer was empty');
    return tools.length > 0 ? `${name} answers, but did not call a tool when asked to` : `${name} answers`;
  } catch (cause) {
    const why = cause instanceof ModelFailure ? explain(cause, endpoint) : messageOf(cause);
    throw new UsageError(`${name} does not answer: ${why}`, { cause });
  }
}

/** The server's own words can be shown here, where no user has written anything, once they quote no credential. */
function explain({ explanation, complaint }: ModelFailure, { apiKey, headers = {} }: Endpoint): string {
  const secrets = [apiKey, process.env.OPENAI_API_KEY, ...Object.values(headers)].flatMap(
    (value) => value?.trim().split(' ').at(-1) || [],
  );
  const words = secrets.reduce((text, secret) => text.replaceAll(secret, '…'), complaint);
  return words ? `${explanation}\nThe server says: ${words}` : explanation;
}
