import type { ListedCall } from '../../client/operator/look.js';
import { findWarnings, listCalls, listConversations, listPushes, type Page } from '../../client/operator/look.js';
import { TOP_LEVEL } from '../../protocol/assistant.js';
import { workflowPathOf } from '../../protocol/names.js';
import type { Phase } from '../../protocol/reply.js';
import type { JournalStatus, Store } from '../../store/store.js';
import { UsageError } from '../../support/errors.js';
import { type Columns, oneLine, printJson, tableOf } from '../../support/print.js';
import type { Context } from '../context.js';
import { readNote } from '../temporal/note.js';
import { callColumns, conversationColumns, pushColumns, withAssistant } from './columns.js';

interface ListOptions {
  limit: number;
  json?: boolean;
  since?: string;
  assistant?: string;
}

export async function list(
  context: Context,
  options: ListOptions & { phase?: Phase; attention?: true; user?: string },
) {
  const { phase, attention, user: userId, assistant, limit } = options;
  const since = await startOf(options.since);
  const store = await context.existingStore();
  print(
    await listConversations(store, { phase, attention, userId, assistant, since, limit }),
    conversationColumns,
    options,
  );
}

export async function calls(
  context: Context,
  options: ListOptions & { status?: JournalStatus; tool?: string; conversation?: string },
) {
  const { status, tool, conversation: conversationId, assistant, limit } = options;
  const since = await startOf(options.since);
  const store = await context.existingStore();
  const page = await listCalls(store, { status, tool, conversationId, assistant, since, limit });
  const hasWorkflows = page.rows.some(({ workflowId }) => workflowId);
  print(page, { ...callColumns, ...(hasWorkflows && { WORKFLOW: await workflowColumn(context) }) }, options);
  if (!options.json) await printWarnings(store, status);
}

/** A link if it is known where the Temporal UI is, and otherwise the workflow's id. */
async function workflowColumn(context: Context) {
  const ui = process.env.ERRAND_TEMPORAL_UI || (await readNote(context.dataDir))?.ui;
  const { namespace } = await context.temporal();
  return ({ workflowId }: ListedCall) =>
    workflowId && ui ? ui.replace(/\/$/, '') + workflowPathOf(namespace, workflowId) : workflowId;
}

export async function pushes(context: Context, options: ListOptions) {
  const { assistant, limit } = options;
  print(await listPushes(await context.existingStore(), { assistant, limit }), pushColumns, options);
}

/** Remarks go to standard error, so that the rows can be piped. */
function print<Row extends { assistant?: string }>(
  { rows, more }: Page<Row>,
  columns: Columns<Row>,
  { limit, json }: ListOptions,
) {
  if (json) printJson(rows);
  else if (rows.length > 0) console.log(tableOf(rows, withAssistant(columns, rows)));
  else console.error('There are none.');
  if (more) console.error(`There are more than these ${limit}. Raise --limit to see them.`);
}

async function printWarnings(store: Store, listed?: JournalStatus) {
  const { unknownWrites, undeliveredPushes, paused } = await findWarnings(store);
  if (unknownWrites && listed !== 'unknown')
    console.error('Some writes have an unknown outcome. See: errand calls --status unknown');
  if (undeliveredPushes) console.error('Some replies have not reached their channel. See: errand pushes');
  if (paused.length > 0) console.error(oneLine(`Paused: ${paused.map(pauseOf).join(', ')}`));
}

const pauseOf = ({ assistant, tool }: { assistant: string; tool: string }) =>
  assistant === TOP_LEVEL ? tool : `${tool} for ${assistant}`;

export async function startOf(since: string | undefined): Promise<number | undefined> {
  if (since === undefined) return undefined;
  const { duration } = await import('../../protocol/config/duration.js');
  const { data, error } = duration.safeParse(since);
  if (error) throw new UsageError(`--since ${error.issues[0]?.message}.`);
  return Date.now() - data;
}
