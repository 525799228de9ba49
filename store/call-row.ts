// A call as a row, and back.
import { type InferResult, sql } from 'kysely';
import { NOW, query, unlessNull } from './sql/statement.js';
import { flag, type Tables } from './sql/tables.js';
import type { CallWithBody } from './store.js';

export type CallRow = Omit<Tables['calls'], 'leased_at'>;

/** Without bodies, which can be large. */
export const selectCalls = query
  .selectFrom('calls')
  .select(['call_id', 'conversation_id', 'tool', 'signature', 'effect', 'status', 'cached', 'fault', 'http_status'])
  .select(['at', 'fresh_until', 'decided_by', 'args', sql<number | null>`${NOW} - leased_at`.as('lease_age')]);

export const toCall = (row: InferResult<typeof selectCalls>[number] & { body?: string | null }): CallWithBody => ({
  callId: row.call_id,
  conversationId: row.conversation_id,
  tool: row.tool,
  args: JSON.parse(row.args),
  signature: row.signature,
  effect: row.effect,
  status: row.status,
  cached: row.cached === 1,
  fault: unlessNull(row.fault),
  httpStatus: unlessNull(row.http_status),
  at: row.at,
  freshUntil: unlessNull(row.fresh_until),
  leaseAge: row.lease_age === null ? undefined : Math.round(row.lease_age),
  by: unlessNull(row.decided_by),
  body: unlessNull(row.body),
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
  args: JSON.stringify(call.args),
  body: call.body ?? null,
});
