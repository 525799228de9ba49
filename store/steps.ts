// The finished steps of a running turn, kept so that a second try at the turn does not pay for them again.

import { sql } from 'kysely';
import { LEASE_MS } from './call-row.js';
import { addEvents, progressOf } from './events.js';
import { liveInterrupts, toInterrupt } from './interrupts.js';
import { recordCall } from './journal.js';
import { lock } from './lock.js';
import type { Database } from './sql/database.js';
import { NOW, query, statement } from './sql/statement.js';
import type { Step, TurnKey, Turns } from './store.js';

const stepsOf = ({ conversationId, turn, messageId }: TurnKey) =>
  query
    .selectFrom('steps')
    .where('conversation_id', '=', conversationId)
    .where('turn', '=', turn)
    .where('message_id', '=', messageId);

/** It refers to no outer row, so that it runs once, and not for each step. */
const uncommittedDelta = ({ conversationId }: TurnKey) =>
  query
    .selectFrom('events')
    .select('seq')
    .where('conversation_id', '=', conversationId)
    .where('seq', '>', query.selectFrom('conversations').select('committed_seq').where('id', '=', conversationId))
    .where('type', '=', 'delta')
    // Unordered, Postgres may scan the whole table for the first match.
    .orderBy('seq', 'desc')
    .limit(1);

const selectSteps = statement((key: TurnKey) =>
  query
    .selectFrom('conversations')
    .leftJoin(liveInterrupts, 'interrupt.conversation_id', 'conversations.id')
    .leftJoin('steps', (join) =>
      join
        .onRef('steps.conversation_id', '=', 'conversations.id')
        .on('steps.turn', '=', key.turn)
        .on('steps.message_id', '=', key.messageId),
    )
    .select(['step', 'interrupt_kind', 'interrupt_id', 'only_turn'])
    .select(uncommittedDelta(key).as('delta_seq'))
    .where('conversations.id', '=', key.conversationId)
    .where('conversations.turn', '<', key.turn)
    .orderBy('position'),
);

const selectStep = statement((key: TurnKey & { name: string }) =>
  stepsOf(key).select('step').where('name', '=', key.name),
);

const insertStep = statement((row: TurnKey & { name: string; step: string }) =>
  query
    .insertInto('steps')
    .values({
      conversation_id: row.conversationId,
      turn: row.turn,
      message_id: row.messageId,
      name: row.name,
      position: stepsOf(row).select(({ fn }) => fn.countAll<number>().as('count')),
      at: NOW,
      step: row.step,
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('position'),
);

const LAPSED_BEFORE = sql<number>`${NOW} - ${sql.lit(LEASE_MS)}`;

const deleteLeases = statement(({ worker }: { worker: string }) =>
  query
    .deleteFrom('step_leases')
    .where((row) => row.or([row('worker', '=', worker), row('leased_at', '<', LAPSED_BEFORE)])),
);

const insertLease = statement(({ worker, steps }: { worker: string; steps: string }) =>
  query.insertInto('step_leases').values({ worker, leased_at: NOW, steps }),
);

const selectLease = statement(({ worker, pattern }: { worker: string; pattern: string }) =>
  query
    .selectFrom('step_leases')
    .select('worker')
    .where('worker', '<>', worker)
    .where('leased_at', '>=', LAPSED_BEFORE)
    .where('steps', 'like', pattern),
);

export const createSteps = (db: Database): Pick<Turns, 'read' | 'save' | 'lease' | 'isLeased'> => ({
  lease: (worker, steps) =>
    db.write(async (tx) => {
      await tx.run(deleteLeases({ worker }));
      if (steps.length > 0) await tx.run(insertLease({ worker, steps: steps.join(' ') }));
    }),

  isLeased: async (worker, step) => (await db.read(selectLease({ worker, pattern: `%${step}%` }))).length > 0,

  async read(key) {
    const rows = await db.read(selectSteps(key));
    if (!rows[0]) return undefined;
    return {
      steps: rows.flatMap(({ step }): Step[] => (step ? [JSON.parse(step)] : [])),
      interrupt: toInterrupt(rows[0]),
      ...(rows[0].delta_seq !== null && { streamed: true }),
    };
  },

  save: (key, step, { call, events = [] } = {}) =>
    db.write(async (tx) => {
      const conversation = await lock(tx, key.conversationId, key.turn);
      if (!conversation) return undefined;
      const [inserted] = await tx.run(insertStep({ ...key, name: step.name, step: JSON.stringify(step) }));
      if (!inserted) {
        const [first] = await tx.run(selectStep({ ...key, name: step.name }));
        return first && (JSON.parse(first.step) as Step);
      }
      if (call) await recordCall(tx, conversation, call);
      await addEvents(tx, key.conversationId, events);
      if (events.length > 0) tx.wake(progressOf(key.conversationId));
      return step;
    }),
});
