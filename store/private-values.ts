import { scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import { type Expression, sql } from 'kysely';
import type { Batch, PrivateValues } from '../protocol/private.js';
import { type Cipher, lackingKey } from '../support/cipher.js';
import { lock } from './lock.js';
import type { Database } from './sql/database.js';
import { NOW, query, statement } from './sql/statement.js';
import { flag, type Tables } from './sql/tables.js';

/** Older steps are those of a run that was terminated. */
const LONGEST_TURN_MS = 3_600_000;

const slowHash = promisify<string, string, number, Buffer>(scrypt);

type Row = Tables['private_values'];

const selectBatches = statement(({ id }: { id: string }) =>
  query.selectFrom('private_values').selectAll().where('conversation_id', '=', id).orderBy('position'),
);

const insertBatch = statement(
  ({ conversation_id, position, counts, lasting, ttl, key_id, bytes }: Omit<Row, 'given_at'>) =>
    query
      .insertInto('private_values')
      .values({ conversation_id, position, counts, lasting, given_at: NOW, ttl, key_id, bytes })
      .onConflict((conflict) => conflict.doNothing())
      .returning('position'),
);

const renewBatch = statement(({ id, position, ttl }: { id: string; position: number; ttl: number }) =>
  query
    .updateTable('private_values')
    .set({ given_at: NOW, ttl })
    .where('conversation_id', '=', id)
    .where('position', '=', position),
);

export function createPrivateValues(db: Database, cipher: Cipher | undefined): PrivateValues {
  function valuesIn({ key_id, bytes }: Row): Batch['values'] {
    if (!bytes) return {};
    if (key_id && !cipher) throw lackingKey(key_id);
    const stored = Buffer.from(new Uint8Array(bytes));
    return JSON.parse((key_id && cipher ? cipher.open(key_id, stored) : stored).toString());
  }

  return {
    of: async (id) =>
      (await db.read(selectBatches({ id }))).map((row) => ({
        position: row.position,
        counts: JSON.parse(row.counts),
        lasting: row.lasting === 1,
        values: valuesIn(row),
      })),

    add(id, { position, counts, lasting, values }, { ttl, mayBegin }) {
      const plain = Buffer.from(JSON.stringify(values));
      const insert = insertBatch({
        conversation_id: id,
        position,
        counts: JSON.stringify(counts),
        lasting: flag(lasting),
        ttl,
        key_id: cipher?.keyId ?? null,
        bytes: cipher?.seal(plain) ?? plain,
      });
      // Durable: were the batch lost while Temporal kept its marks, they would come to stand for other values.
      return db.write(async (tx) => !(mayBegin || (await lock(tx, id))) || (await tx.run(insert)).length > 0, {
        durable: true,
      });
    },

    async digestsOf(hash) {
      const unkeyed = (await slowHash(hash, 'errand private value', 16)).toString('hex');
      const [keyed, ...older] = cipher?.digestsOf(unkeyed) ?? [];
      return keyed ? [keyed, ...older, unkeyed] : [unkeyed];
    },

    renew: (id, positions, ttl) =>
      db.write(async (tx) => {
        for (const position of positions) await tx.run(renewBatch({ id, position, ttl }));
      }),
  };
}

/**
 * Erases the values whose time is up, unless a call waits, a task is being filled or a turn is under way. Nor while a write
 * is unsettled: with a new mark, the same write would pass for another, and could be sent twice.
 */
export function expiredValues(now: number) {
  const hasAny = (table: keyof Tables, condition: Expression<unknown>) =>
    sql`exists (select 1 from ${sql.table(table)} where conversation_id = conversations.id and ${condition})`;
  const isOfUse = sql`exists (select 1 from conversations where id = private_values.conversation_id and (
    lasting = 1 or phase = 'waiting' or (phase = 'collecting' and updated_at + ttl > ${now})
    or (phase = 'human' and ${hasAny('calls', sql`status = 'waiting'`)})
    or ${hasAny('calls', sql`status in ('unknown', 'sending', 'running')`)}
    or ${hasAny('steps', sql`at > ${now - LONGEST_TURN_MS}`)}))`;
  const batch = query
    .selectFrom('private_values')
    .select(['conversation_id', 'position'])
    .where('bytes', 'is not', null)
    .where(sql<boolean>`given_at + ttl < ${now} and not (${isOfUse})`)
    .limit(500);
  return query
    .updateTable('private_values')
    .set({ bytes: null })
    .where(sql<boolean>`(conversation_id, position) in ${batch}`)
    .returning('position')
    .compile();
}

/** What is left of the batches of signals that began no conversation. */
export const orphanedBatches = (before: number) =>
  query
    .deleteFrom('private_values')
    .where('bytes', 'is', null)
    .where('given_at', '<', before)
    .where(sql<boolean>`not exists (select 1 from conversations where id = private_values.conversation_id)`)
    .returning('position')
    .compile();
