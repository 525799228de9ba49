import type { Phase } from '../../protocol/reply.js';
import type { JournalStatus, Store } from '../../store/store.js';
import { UsageError } from '../../support/errors.js';
import { type Columns, oneLine, printJson, tableOf } from '../../support/print.js';
import type { Context } from '../context.js';
import { callColumns, conversationColumns, pushColumns } from './columns.js';

interface ListOptions {
  limit: number;
  json?: boolean;
  since?: string;
}

export async function list(
  context: Context,
  options: ListOptions & { phase?: Phase; attention?: true; user?: string },
) {
  const { phase, attention, user: userId } = options;
  const since = await startOf(options.since);
  const { conversations } = await context.existingStore();
  await print((limit) => conversations.list({ phase, attention, userId, since, limit }), conversationColumns, options);
}

export async function calls(
  context: Context,
  options: ListOptions & { status?: JournalStatus; tool?: string; conversation?: string },
) {
  const { status, tool, conversation: conversationId } = options;
  const since = await startOf(options.since);
  const store = await context.existingStore();
  await print((limit) => store.calls.list({ status, tool, conversationId, since, limit }), callColumns, options);
  if (!options.json) await printWarnings(store, status);
}

export async function pushes(context: Context, options: ListOptions) {
  const { outbox } = await context.existingStore();
  await print((limit) => outbox.list({ limit }), pushColumns, options);
}

/** Remarks go to standard error, so that the rows can be piped. */
async function print<Row>(
  find: (limit: number) => Promise<Row[]>,
  columns: Columns<Row>,
  { limit, json }: ListOptions,
) {
  const found = await find(limit + 1);
  const rows = found.slice(0, limit);
  if (json) printJson(rows);
  else if (rows.length > 0) console.log(tableOf(rows, columns));
  else console.error('There are none.');
  if (found.length > limit) console.error(`There are more than these ${limit}. Raise --limit to see them.`);
}

/** What an operator should know of, whatever the filter hides. */
async function printWarnings({ calls, outbox, pauses }: Store, listed?: JournalStatus) {
  const [unknown] = listed === 'unknown' ? [] : await calls.list({ status: 'unknown', limit: 1 });
  if (unknown) console.error('Some writes have an unknown outcome. See: errand calls --status unknown');
  const [oldest] = await outbox.list({ limit: 1 });
  if (oldest) console.error('Some replies have not reached their channel. See: errand pushes');
  const paused = await pauses.all();
  if (paused.length > 0) console.error(oneLine(`Paused: ${paused.join(', ')}`));
}

export async function startOf(since: string | undefined): Promise<number | undefined> {
  if (since === undefined) return undefined;
  const { duration } = await import('../../protocol/config/duration.js');
  const { data, error } = duration.safeParse(since);
  if (error) throw new UsageError(`--since ${error.issues[0]?.message}.`);
  return Date.now() - data;
}
