import { givenUp } from '../protocol/tally.js';
import { selectLastSeq, topicOf } from './events.js';
import { lock } from './lock.js';
import type { Database, Transaction } from './sql/database.js';
import { query, statement } from './sql/statement.js';
import type { Tables } from './sql/tables.js';
import { addTallies } from './tallies.js';

type Part = { [Name in keyof Tables]: 'conversation_id' extends keyof Tables[Name] ? Name : never }[keyof Tables];

// A record, so that the compiler notices a table that is left out.
const PARTS: Record<Part, true> = {
  runs: true,
  interrupts: true,
  steps: true,
  turns: true,
  handled: true,
  summaries: true,
  events: true,
  calls: true,
  outbox: true,
  jobs: true,
  attachments: true,
  private_values: true,
  notes: true,
  quotas: true,
};

const deleteParts = (Object.keys(PARTS) as Part[]).map((table) =>
  statement(({ id }: { id: string }) => query.deleteFrom(table).where('conversation_id', '=', id)),
);

const deleteConversation = statement(({ id }: { id: string }) =>
  query.deleteFrom('conversations').where('id', '=', id).returning(['assistant', 'state']),
);

const raiseSeqFloor = statement(({ seq }: { seq: number }) =>
  query.updateTable('store').set({ seq_floor: seq }).where('seq_floor', '<', seq),
);

export const barRun = statement(({ runId }: { runId: string }) =>
  query
    .insertInto('barred_runs')
    .values({ run_id: runId })
    .onConflict((conflict) => conflict.doNothing()),
);

const markRestart = statement(({ id }: { id: string }) =>
  query.updateTable('restarts').set({ forgotten: 1 }).where('id', '=', id),
);

const selectBar = statement(({ runId }: { runId: string }) =>
  query.selectFrom('barred_runs').select('run_id').where('run_id', '=', runId),
);

export const isBarred = async (tx: Pick<Transaction, 'run'>, runId: string) =>
  (await tx.run(selectBar({ runId }))).length > 0;

export async function forget(db: Database, id: string, runIds: string[], { scrub = true } = {}): Promise<boolean> {
  // Bars first, on their own: a run that is about to create the conversation must find them.
  await db.write(async (tx) => {
    for (const runId of runIds) await tx.run(barRun({ runId }));
    await tx.run(markRestart({ id }));
  });
  const existed = await db.write((tx) => erase(tx, id), { durable: true });
  if (scrub) await db.scrub();
  return existed;
}

/** Whether there was such a conversation. */
export async function erase(tx: Transaction, id: string): Promise<boolean> {
  const conversation = await lock(tx, id);
  for (const last of await tx.run(selectLastSeq({ id }))) await tx.run(raiseSeqFloor(last));
  for (const deletePart of deleteParts) await tx.run(deletePart({ id }));
  if (!conversation) return false;
  for (const { assistant, state } of await tx.run(deleteConversation({ id }))) {
    await addTallies(tx, assistant, givenUp(JSON.parse(state)));
  }
  tx.wake(topicOf(id));
  return true;
}
