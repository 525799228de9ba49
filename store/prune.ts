import { type CompiledQuery, type Expression, sql } from 'kysely';
import { erase } from './forget.js';
import { LAPSED_BEFORE } from './interrupts.js';
import { lock } from './lock.js';
import { expiredValues, orphanedBatches } from './private-values.js';
import { type Database, paged } from './sql/database.js';
import { query } from './sql/statement.js';
import type { Tables } from './sql/tables.js';
import type { Store } from './store.js';
import { mergeTallies } from './tallies.js';

const DAY_MS = 86_400_000;
/** A reader who comes back later than this gets the reply without the model's reasoning. */
const STREAMED_MS = DAY_MS;
/** An attachment, a step or a push that no worker has taken up for this long never will be. */
const FORSAKEN_MS = 7 * DAY_MS;

export async function prune(db: Database, { now, retention, signal }: Parameters<Store['prune']>[0]): Promise<number> {
  /** In small transactions, between which turns go on. Whether there was anything. */
  async function deleteAll(batch: CompiledQuery) {
    let batches = 0;
    for (; !signal?.aborted && (await db.write((tx) => tx.run(batch))).length > 0; batches++) await breathe();
    return batches > 0;
  }

  await db.write((tx) => tx.run(query.deleteFrom('interrupts').where('at', '<', LAPSED_BEFORE).compile()));
  await deleteAll(streamedEvents(now - STREAMED_MS));
  await deleteAll(unusedAttachments(now - FORSAKEN_MS));
  await deleteAll(expiredQuotas(now));
  if (await deleteAll(expiredValues(now))) await db.emptyLog();
  await deleteAll(orphanedBatches(now - FORSAKEN_MS));
  while (!signal?.aborted && (await db.write((tx) => mergeTallies(tx, now)))) await breathe();
  if (retention === undefined) return 0;

  const expired = expiredConversations(now, retention);
  let erased = 0;
  const pageAfter = (last = { id: '' }) => expired.where('id', '>', last.id).orderBy('id').limit(500).compile();
  for await (const { id } of paged(db, pageAfter)) {
    if (signal?.aborted) break;
    await db.write(async (tx) => {
      // A turn may have begun since the page was read.
      await lock(tx, id);
      const [still] = await tx.run(expired.where('id', '=', id).compile());
      if (still && (await erase(tx, id))) erased++;
    });
    await breathe();
  }
  return erased;
}

const breathe = () => new Promise(setImmediate);

function streamedEvents(before: number) {
  const batch = query
    .selectFrom('events')
    .select(['conversation_id', 'seq'])
    .where(sql<boolean>`type in ('delta', 'reset', 'reasoning')`)
    .where('at', '<', before)
    .where('seq', '<=', sql<number>`(select committed_seq from conversations where id = events.conversation_id)`)
    .limit(500);
  return query.deleteFrom('events').where(sql<boolean>`(conversation_id, seq) in ${batch}`).returning('seq').compile();
}

function unusedAttachments(before: number) {
  const batch = query
    .selectFrom('attachments')
    .select(['conversation_id', 'id'])
    .where('unused_since', '<', before)
    .limit(5);
  return query
    .deleteFrom('attachments')
    .where(sql<boolean>`(conversation_id, id) in ${batch}`)
    .where('unused_since', '<', before)
    .returning('id')
    .compile();
}

function expiredQuotas(now: number) {
  const batch = query.selectFrom('quotas').select(['call_id', 'key']).where('expires_at', '<', now).limit(500);
  return query.deleteFrom('quotas').where(sql<boolean>`(call_id, key) in ${batch}`).returning('key').compile();
}

/** Idle for the `retention`, with nothing under way and nothing that someone has yet to answer, settle or receive. */
function expiredConversations(now: number, retention: number) {
  const forsaken = now - FORSAKEN_MS;
  return query
    .selectFrom('conversations')
    .select('id')
    .where('updated_at', '<', now - retention)
    .where('phase', '<>', 'waiting')
    .where(hasNone('steps', sql`at > ${forsaken}`))
    .where(hasNone('calls', sql`status in ('unknown', 'sending', 'running')`))
    .where(hasNone('jobs', sql`true`))
    .where(hasNone('outbox', sql`abandoned = 0 and (attempts > 0 or at > ${forsaken})`));
}

const hasNone = (table: keyof Tables, condition: Expression<unknown>) =>
  sql<boolean>`not exists (select 1 from ${sql.table(table)} where conversation_id = conversations.id and ${condition})`;
