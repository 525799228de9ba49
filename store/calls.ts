import { sql } from 'kysely';
import { unlessTopLevel } from '../protocol/assistant.js';
import { BODY, STATUS, selectCalls, selectWholeCalls, toCall } from './call-row.js';
import { cursorAt, past } from './cursor.js';
import { claimCall, endRunningCall, finishCall, renewLease, voidCache } from './journal.js';
import { type Database, paged, type Run } from './sql/database.js';
import { query, statement, unlessNull } from './sql/statement.js';
import type { Calls } from './store.js';

/** Few, since each can be megabytes. */
const BODIES_A_PAGE = 8;

const ASSISTANT = sql<string>`(select assistant from conversations where conversations.id = calls.conversation_id)`;

type Signed = { id: string; signature: string };

const signed = ({ id, signature }: Signed) =>
  selectCalls.where('conversation_id', '=', id).where('signature', '=', signature).orderBy('at', 'desc').limit(1);

const selectCall = statement(({ callId }: { callId: string }) => selectWholeCalls.where('call_id', '=', callId));

const selectCached = statement((values: Signed & { now: number }) =>
  signed(values)
    .select(['body', 'note'])
    .where('effect', '=', 'read')
    .where('status', '=', 'ok')
    .where('fresh_until', '>', values.now)
    .where('cache_epoch', '=', query.selectFrom('conversations').select('cache_epoch').where('id', '=', values.id)),
);

const selectUnsettled = statement((values: Signed) =>
  signed(values).where('effect', '=', 'write').where('status', 'in', ['unknown', 'sending', 'running']),
);

const selectMade = statement((values: Signed & { messageId: string }) =>
  signed(values).select(['body', 'note']).where('message_id', '=', values.messageId).where('status', '=', 'ok'),
);

const selectResults = statement(({ id, at, call_id }: { id: string; at: number; call_id: string }) =>
  query
    .selectFrom('calls')
    .select(['at', 'call_id', 'body'])
    .where('conversation_id', '=', id)
    .where('status', '=', 'ok')
    .where('body', 'is not', null)
    .where((row) => row(row.refTuple('at', 'call_id'), '<', row.tuple(at, call_id)))
    .orderBy('at', 'desc')
    .orderBy('call_id', 'desc')
    .limit(BODIES_A_PAGE)
    .$narrowType<{ body: string }>(),
);

const getCall = async (run: Run, callId: string) => (await run(selectCall({ callId }))).map(toCall)[0];

export const createCalls = (db: Database): Calls => ({
  get: (callId) => getCall(db.read, callId),
  cached: async (id, signature, now) => (await db.read(selectCached({ id, signature, now }))).map(toCall)[0],
  unsettled: async (id, signature) => (await db.read(selectUnsettled({ id, signature }))).map(toCall)[0],
  madeFor: async (id, signature, messageId) => (await db.read(selectMade({ id, signature, messageId }))).map(toCall)[0],

  voidCache: (id) => db.write((tx) => voidCache(tx, id)),
  claim: ((call, during, quotas) =>
    db.write((tx) => claimCall(tx, call, during, quotas), { durable: true })) as Calls['claim'],
  end: (call) =>
    db.write(
      async (tx) => {
        await endRunningCall(tx, call);
        return getCall(tx.run, call.callId);
      },
      { durable: true },
    ),
  renew: (callId) => db.write((tx) => renewLease(tx, callId)),
  finish: (callId, end) =>
    db.write(
      async (tx) => {
        await finishCall(tx, callId, end);
        return getCall(tx.run, callId);
      },
      { durable: true },
    ),

  async *results(id) {
    const newest = { at: Number.MAX_SAFE_INTEGER, call_id: '' };
    const rows = paged<typeof newest & { body: string }>(db, (last) => selectResults({ id, ...(last ?? newest) }));
    for await (const { body } of rows) yield body;
  },

  async list({ conversationId, assistant, status, tool, since, after, resultChars, limit }) {
    const result = resultChars ? sql<string | null>`substr(${BODY}, 1, ${sql.lit(resultChars)})` : sql.lit(null);
    let found = selectCalls
      .select(result.as('result'))
      .select(ASSISTANT.as('assistant'))
      .orderBy('at', 'desc')
      .orderBy('call_id', 'desc')
      .limit(limit);
    if (conversationId !== undefined) found = found.where('conversation_id', '=', conversationId);
    // The stored status narrows it first, since that one is in the index.
    if (status !== undefined) found = found.where('status', 'in', [status, 'sending']).where(STATUS, '=', status);
    if (assistant !== undefined) found = found.where(ASSISTANT, '=', assistant);
    if (tool !== undefined) found = found.where('tool', '=', tool);
    if (since !== undefined) found = found.where('at', '>=', since);
    if (after !== undefined) found = found.where(past(after, sql`at, call_id`, 'desc'));
    return (await db.read(found.compile())).map((row) => ({
      ...toCall(row),
      result: unlessNull(row.result),
      cursor: cursorAt(row.at, row.call_id),
      assistant: unlessTopLevel(row.assistant),
    }));
  },
});
