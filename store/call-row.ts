// A call as a row, and back.
import { type InferResult, sql } from 'kysely';
import { NOW, query, unlessNull } from './sql/statement.js';
import { flag, type Tables } from './sql/tables.js';
import type { CallWithBody, JournalStatus } from './store.js';

export type CallRow = Omit<Tables['calls'], 'leased_at' | 'staff_note' | 'settled_by'>;

/** How long a write's claim, or a step's lease, lasts unless its worker renews it. */
export const LEASE_MS = 3500;

/** A claim that has lapsed reads as `unknown` at once: its run may have been terminated, and never come back to it. */
export const STATUS = sql<JournalStatus>`case
  when status = 'sending' and coalesce(leased_at, 0) < ${NOW} - ${sql.lit(LEASE_MS)} then 'unknown' else status end`;

/** Without bodies, which can be large. */
export const selectCalls = query
  .selectFrom('calls')
  .select(['call_id', 'conversation_id', 'tool', 'signature', 'effect', 'status', 'cached', 'fault', 'http_status'])
  .select(['staff_note', 'settled_by'])
  .select(['at', 'fresh_until', 'decided_by', 'message_id', 'args', 'rule', STATUS.as('status_now')]);

/** A call that the cache answered has the body of the call that filled the cache. */
export const BODY = sql<
  string | null
>`coalesce(body, (select body from calls as source where source.call_id = calls.result_of))`;

export const selectWholeCalls = selectCalls.select(['note', BODY.as('body')]);

export const toCall = (
  row: InferResult<typeof selectCalls>[number] & Partial<Pick<CallRow, 'body' | 'note'>>,
): CallWithBody => ({
  callId: row.call_id,
  conversationId: row.conversation_id,
  tool: row.tool,
  args: JSON.parse(row.args),
  signature: row.signature,
  effect: row.effect,
  status: row.status_now,
  cached: row.cached === 1,
  fault: unlessNull(row.fault),
  httpStatus: unlessNull(row.http_status),
  at: row.at,
  freshUntil: unlessNull(row.fresh_until),
  lapsed: row.status_now !== row.status || undefined,
  messageId: unlessNull(row.message_id),
  by: unlessNull(row.decided_by),
  staffNote: unlessNull(row.staff_note),
  settledBy: unlessNull(row.settled_by),
  rule: unlessNull(row.rule),
  body: unlessNull(row.body),
  note: unlessNull(row.note),
});

export const toRow = (call: CallWithBody, cacheEpoch: number): CallRow => ({
  call_id: call.callId,
  conversation_id: call.conversationId,
  tool: call.tool,
  signature: call.signature,
  effect: call.effect,
  status: call.status,
  cached: flag(call.cached),
  fault: call.fault ?? null,
  http_status: call.httpStatus ?? null,
  at: call.at,
  fresh_until: call.freshUntil ?? null,
  cache_epoch: cacheEpoch,
  decided_by: call.by ?? null,
  message_id: call.messageId ?? null,
  args: JSON.stringify(call.args),
  body: call.resultOf ? null : (call.body ?? null),
  note: call.note ?? null,
  rule: call.rule ?? null,
  result_of: call.resultOf ?? null,
});
