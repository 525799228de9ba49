// Every change to a call's record. Each statement names the status that it moves on from, so only one writer can.
import { sql } from 'kysely';
import type { Quota } from '../protocol/policy.js';
import { type CallRow, toRow } from './call-row.js';
import { type Locked, lock } from './lock.js';
import { releaseQuotas, takeQuotas } from './quotas.js';
import type { Transaction } from './sql/database.js';
import { NOW, query, statement } from './sql/statement.js';
import type { CallRecord, Calls, CallWithBody } from './store.js';

const REPLACED = [
  'tool',
  'signature',
  'effect',
  'status',
  'cached',
  'fault',
  'http_status',
  'at',
  'fresh_until',
  'cache_epoch',
  'decided_by',
  'message_id',
  'args',
  'body',
  'note',
  'rule',
  'result_of',
] as const;

const upsertCall = statement((row: CallRow) =>
  query
    .insertInto('calls')
    .values(
      Object.fromEntries(
        (['call_id', 'conversation_id', ...REPLACED] as const).map((column) => [column, row[column]]),
      ) as CallRow,
    )
    .onConflict((conflict) =>
      conflict
        .column('call_id')
        .doUpdateSet(Object.fromEntries(REPLACED.map((column) => [column, sql.ref(`excluded.${column}`)])))
        .where('calls.status', '=', 'waiting'),
    )
    .returning('call_id'),
);

const updateCall = (callId: string, ...from: CallRecord['status'][]) =>
  query.updateTable('calls').where('call_id', '=', callId).where('status', 'in', from);

// The body told why the outcome was unknown. It must not pass for the result of a call that is now `ok`.
const updateSettled = statement(({ callId, status, settledBy }: CallRecord) =>
  updateCall(callId, 'unknown', 'sending').set({ status, settled_by: settledBy, body: null }),
);

export const noteDecision = statement(({ callId, note }: { callId: string; note: string }) =>
  query.updateTable('calls').where('call_id', '=', callId).set({ staff_note: note }),
);

const updateLease = statement(({ callId }: { callId: string }) =>
  updateCall(callId, 'sending').set({ leased_at: NOW }),
);

const updateFinished = statement(
  ({ callId, status, fault, httpStatus, body, note, rule }: Parameters<Calls['finish']>[1] & { callId: string }) =>
    updateCall(callId, 'sending').set({ status, fault, http_status: httpStatus, body, note, rule, leased_at: null }),
);

const updateEnded = statement(({ callId, status, fault, body }: CallWithBody) =>
  updateCall(callId, 'running').set({ status, fault, body, note: null }),
);

const selectStatus = statement(({ callId }: { callId: string }) =>
  query.selectFrom('calls').select('status').where('call_id', '=', callId),
);

const nextCacheEpoch = statement(({ id }: { id: string }) =>
  query
    .updateTable('conversations')
    .set((row) => ({ cache_epoch: row('cache_epoch', '+', 1) }))
    .where('id', '=', id),
);

/** False if the call has a record that is past `waiting`. */
export async function recordCall(tx: Transaction, { cache_epoch }: Locked, call: CallWithBody): Promise<boolean> {
  return (await tx.run(upsertCall(toRow(call, cache_epoch)))).length > 0;
}

export async function endRunningCall(tx: Transaction, call: CallWithBody): Promise<void> {
  const conversation = await lock(tx, call.conversationId);
  if (!conversation) return;
  if (!(await recordCall(tx, conversation, call))) await tx.run(updateEnded(call));
  if (call.status === 'failed') await releaseQuotas(tx, call);
  if (call.effect === 'write') await voidCache(tx, call.conversationId);
}

/** For a call that is past `waiting`: an unknown outcome is found out, or a running call is given up. */
export async function settleCall(tx: Transaction, call: CallRecord): Promise<void> {
  if (call.status !== 'waiting') await tx.run(updateEnded(call));
  if (call.status === 'ok' || call.status === 'failed') await tx.run(updateSettled(call));
  if (call.status === 'failed') await releaseQuotas(tx, call);
}

export async function claimCall(tx: Transaction, call: CallRecord, during?: number, quotas: Quota[] = []) {
  const conversation = await lock(tx, call.conversationId, during);
  if (!conversation) return false;
  if (quotas.length > 0) {
    const [{ status } = { status: 'waiting' }] = await tx.run(selectStatus(call));
    if (status !== 'waiting') return false;
    const exceeded = await takeQuotas(tx, quotas, { callId: call.callId, now: call.at });
    if (exceeded) return exceeded;
  }
  if (!(await recordCall(tx, conversation, { ...call, status: 'sending' }))) return false;
  await renewLease(tx, call.callId);
  await voidCache(tx, call.conversationId);
  return true;
}

export async function renewLease(tx: Transaction, callId: string): Promise<void> {
  await tx.run(updateLease({ callId }));
}

export async function finishCall(tx: Transaction, callId: string, end: Parameters<Calls['finish']>[1]): Promise<void> {
  await tx.run(updateFinished({ ...end, callId }));
  const { status } = end;
  if (status === 'failed' || status === 'skipped' || status === 'waiting') await releaseQuotas(tx, { callId, status });
}

export async function voidCache(tx: Transaction, id: string): Promise<void> {
  await tx.run(nextCacheEpoch({ id }));
}
