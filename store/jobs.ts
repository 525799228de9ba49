// Work that outlasts a turn, as rows that workers lease when they are due: running jobs, and for each conversation
// with timed notices a wake-up, in case its workflow is not there to deliver them.
import { sql } from 'kysely';
import type { Job } from '../protocol/job.js';
import { finishCall, recordCall } from './journal.js';
import { lock } from './lock.js';
import type { Database, Transaction } from './sql/database.js';
import { NOW, query, statement } from './sql/statement.js';
import { flag, type Tables } from './sql/tables.js';
import type { Commit, Jobs } from './store.js';

const TOPIC = 'jobs';
/** The workflow's own timer delivers a notice. If it has, the wake-up is gone before it is due. */
const WAKE_UP_LATE_MS = 2000;

type Row = Tables['jobs'];
type Keyed = Pick<Row, 'id'>;

const after = (ms: number) => sql<number>`${NOW} + ${ms}`;
const wakeUpId = (conversationId: string) => `notices:${conversationId}`;
const toJob = ({ job }: Pick<Row, 'job'>): Job[] => (job ? [JSON.parse(job)] : []);

const insertRow = statement(({ id, conversation_id, kind, job, ms }: Omit<Row, 'due_at' | 'ended'> & { ms: number }) =>
  query
    .insertInto('jobs')
    .values({ id, conversation_id, kind, job, ended: 0, due_at: after(ms) })
    .onConflict((conflict) => conflict.doNothing()),
);

const selectJob = statement(({ id }: Keyed) => query.selectFrom('jobs').select('job').where('id', '=', id));

const selectJobs = statement(({ id }: Keyed) =>
  query.selectFrom('jobs').select('job').where('conversation_id', '=', id).orderBy('id'),
);

const selectStatus = statement(({ id }: Keyed) => query.selectFrom('calls').select('status').where('call_id', '=', id));

const selectWorkflow = statement(() =>
  query.selectFrom('jobs').select('id').where(sql<boolean>`kind = 'workflow' and ended = 0`).limit(1),
);

const selectNextDue = statement(() =>
  query.selectFrom('jobs').select(sql<number>`due_at - ${NOW}`.as('wait')).orderBy('due_at').limit(1),
);

const leaseDue = statement(({ limit, leaseMs }: { limit: number; leaseMs: number }) => {
  const due = query.selectFrom('jobs').select('id').where('due_at', '<=', NOW).orderBy('due_at').limit(limit);
  // Postgres checks the outer condition again after waiting for another worker's lock, so only one gets the row.
  return query
    .updateTable('jobs')
    .set({ due_at: after(leaseMs) })
    .where('id', 'in', due)
    .where('due_at', '<=', NOW)
    .returning(['id', 'conversation_id', 'job']);
});

const updateDue = statement(({ id, ms }: Keyed & { ms: number }) =>
  query
    .updateTable('jobs')
    .set({ due_at: after(ms) })
    .where('id', '=', id),
);

const updateJob = statement(({ id, job, ended, ms }: Pick<Row, 'id' | 'job' | 'ended'> & { ms: number }) =>
  query
    .updateTable('jobs')
    .set({ job, ended, due_at: after(ms) })
    .where('id', '=', id)
    .where('ended', '<=', ended),
);

const deleteRow = statement(({ id }: Keyed) => query.deleteFrom('jobs').where('id', '=', id));

/** Part of a commit. A job's row lasts until the conversation has taken its end, so that no crash can lose that. */
export async function keepJobs(tx: Transaction, { conversationId, conversation, reply, input }: Commit) {
  const ended = [...reply.calls, ...conversation.waits.filter(({ held }) => held)].map(({ callId }) => callId);
  if (ended.length > 0) {
    for (const { call } of await jobsOf(tx, conversationId)) {
      if (ended.includes(call.callId)) await tx.run(deleteRow({ id: call.callId }));
    }
  }
  if (input.name !== 'notify') return;

  const id = wakeUpId(conversationId);
  await tx.run(deleteRow({ id }));
  const [next] = conversation.notices ?? [];
  if (!next) return;
  const ms = Math.max(next.at - Date.now(), 0) + WAKE_UP_LATE_MS;
  await tx.run(insertRow({ id, conversation_id: conversationId, kind: 'notices', job: null, ms }));
  tx.wake(TOPIC);
}

const jobsOf = async ({ run }: Pick<Transaction, 'run'>, id: string) => (await run(selectJobs({ id }))).flatMap(toJob);

export const createJobs = (db: Database): Jobs => ({
  begin: (record, job, { ms, limit = Infinity }) =>
    db.write(
      async (tx) => {
        const { callId: id, conversationId } = record;
        const conversation = await lock(tx, conversationId);
        if (!conversation) return true;
        const others = (await jobsOf(tx, conversationId)).filter(({ call, ending }) => call.callId !== id && !ending);
        if (others.length >= limit) return false;

        const isNew = await recordCall(tx, conversation, { ...record, status: 'running' });
        if (!isNew) await finishCall(tx, id, { status: 'running' });
        if ((await tx.run(selectStatus({ id })))[0]?.status !== 'running') return true;
        await tx.run(
          insertRow({ id, conversation_id: conversationId, kind: job.work.kind, job: JSON.stringify(job), ms }),
        );
        tx.wake(TOPIC);
        return true;
      },
      { durable: true },
    ),

  get: async (id) => (await db.read(selectJob({ id }))).flatMap(toJob)[0],
  of: (id) => jobsOf({ run: db.read }, id),
  hasWorkflows: async () => (await db.read(selectWorkflow({}))).length > 0,

  watch: (wake) => db.watch(TOPIC, wake),
  nextDue: async () => (await db.read(selectNextDue({})))[0]?.wait,

  async take(lease) {
    const rows = await db.write((tx) => tx.run(leaseDue(lease)));
    return rows.map((row) => ({ id: row.id, conversationId: row.conversation_id, job: toJob(row)[0] }));
  },

  async save(job, ms) {
    const row = { id: job.call.callId, job: JSON.stringify(job), ended: flag(job.ending !== undefined), ms };
    await db.write((tx) => tx.run(updateJob(row)));
  },

  async postpone(id, ms) {
    await db.write((tx) => tx.run(updateDue({ id, ms })));
  },

  async hasten(callIds) {
    if (callIds.length === 0) return;
    const update = query.updateTable('jobs').set({ due_at: NOW }).where('id', 'in', callIds).where('ended', '=', 0);
    await db.write(async (tx) => {
      if ((await tx.run(update.returning('id').compile())).length > 0) tx.wake(TOPIC);
    });
  },
});
