// What calls have taken of the policy's limits: a row for each limit and call.
import { sql } from 'kysely';
import type { Quota } from '../protocol/policy.js';
import type { Database, Run, Transaction } from './sql/database.js';
import { query, statement } from './sql/statement.js';
import type { Tables } from './sql/tables.js';
import type { Quotas, Taker } from './store.js';

const selectTotal = statement(({ key, since, callId }: { key: string; since: number; callId: string }) =>
  query
    .selectFrom('quotas')
    // As text, since a total may be past 2^53.
    .select(sql<string>`cast(coalesce(sum(millionths), 0) as text)`.as('total'))
    .where('key', '=', key)
    .where('at', '>', since)
    .where('call_id', '<>', callId),
);

const insertShare = statement(({ call_id, key, millionths, at, expires_at, conversation_id }: Tables['quotas']) =>
  query
    .insertInto('quotas')
    .values({ call_id, key, millionths, at, expires_at, conversation_id })
    .onConflict((conflict) => conflict.columns(['call_id', 'key']).doUpdateSet({ millionths })),
);

const deleteShares = statement(({ callId, status }: { callId: string; status: Tables['calls']['status'] }) =>
  query
    .deleteFrom('quotas')
    .where(
      'call_id',
      'in',
      query
        .selectFrom('calls')
        .select('call_id')
        .where('call_id', '=', callId)
        .where('effect', '=', 'write')
        .where('status', '=', status),
    ),
);

const keysOf = ({ key, formerKeys = [] }: Quota) => [key, ...formerKeys];

export const createQuotas = (db: Database): Quotas => ({
  exceeded: (quotas, taker) => firstExceeded(db.read, quotas, taker),
  take: async (quotas, taker) =>
    quotas.length > 0 ? db.write((tx) => takeQuotas(tx, quotas, taker), { durable: true }) : undefined,
});

/** Takes all of them, or none and gives the first that is exceeded. Lock any conversation first. */
export async function takeQuotas(tx: Transaction, quotas: Quota[], taker: Taker): Promise<Quota | undefined> {
  // In one order everywhere, so that two calls never wait for each other.
  for (const key of quotas.flatMap(keysOf).sort()) await tx.exclude(key);
  const exceeded = await firstExceeded(tx.run, quotas, taker);
  if (exceeded) return exceeded;
  const { callId, now } = taker;
  for (const { key, amount, every, conversationId } of quotas) {
    await tx.run(
      insertShare({
        call_id: callId,
        key,
        millionths: String(millionthsOf(amount)),
        at: now,
        expires_at: every === undefined ? null : now + every,
        conversation_id: conversationId ?? null,
      }),
    );
  }
  return undefined;
}

/** Gives back what a write took, if its record now has this status. A read counts however it ends. */
export async function releaseQuotas(tx: Transaction, call: { callId: string; status: Tables['calls']['status'] }) {
  await tx.run(deleteShares(call));
}

async function firstExceeded(run: Run, quotas: Quota[], { callId, now }: Taker): Promise<Quota | undefined> {
  for (const quota of quotas) {
    const since = quota.every === undefined ? -1 : now - quota.every;
    let total = millionthsOf(quota.amount);
    for (const key of keysOf(quota)) {
      const [row] = await run(selectTotal({ key, since, callId }));
      total += BigInt(row?.total ?? 0);
    }
    if (total > millionthsOf(quota.max)) return quota;
  }
  return undefined;
}

/** Works on the 15 decimal digits that a double is sure of, so that 0.1 + 0.2 is 0.3. Only 0 gives 0. */
export function millionthsOf(amount: number): bigint {
  const [digits = '', exponent] = amount.toExponential(14).replace('.', '').split('e');
  const shift = Number(exponent) - 14 + 6;
  const scale = 10n ** BigInt(Math.abs(shift));
  const rounded = shift >= 0 ? BigInt(digits) * scale : (BigInt(digits) + scale / 2n) / scale;
  return rounded === 0n && amount > 0 ? 1n : rounded;
}
