import { sql } from 'kysely';
import { TOP_LEVEL } from '../protocol/assistant.js';
import { newConversation } from '../protocol/conversation.js';
import { LAST_SEQ } from './events.js';
import { forget, isBarred } from './forget.js';
import { interrupt, liveInterrupts, toInterrupt } from './interrupts.js';
import { listConversations, matching, PHASE } from './listing.js';
import { isRestarting } from './restarts.js';
import { type Database, paged } from './sql/database.js';
import { NOW, query, statement } from './sql/statement.js';
import type { Conversations, Step } from './store.js';
import { transcript } from './transcript.js';
import { recordIn } from './turns.js';

const PAGE = 500;

const selectState = statement(({ id, messageId }: { id: string; messageId?: string }) =>
  query
    .selectFrom('conversations')
    .leftJoin(liveInterrupts, 'interrupt.conversation_id', 'conversations.id')
    .leftJoin('handled', (join) =>
      join.onRef('handled.conversation_id', '=', 'conversations.id').on('handled.message_id', '=', sql.val(messageId)),
    )
    .leftJoin('turns', (join) =>
      join.onRef('turns.conversation_id', '=', 'conversations.id').onRef('turns.turn', '=', 'handled.turn'),
    )
    .select([
      'state',
      LAST_SEQ.as('last_seq'),
      PHASE.as('phase'),
      'record',
      'packed',
      'interrupt_kind',
      'interrupt_id',
      'only_turn',
    ])
    .where('conversations.id', '=', id),
);

const insertConversation = statement(({ id }: { id: string }) => {
  const floor = query.selectFrom('store').select('seq_floor');
  return query
    .insertInto('conversations')
    .values({
      id,
      turn: 0,
      committed_seq: floor,
      cache_epoch: 0,
      assistant: TOP_LEVEL,
      phase: 'idle',
      updated_at: NOW,
      state: JSON.stringify(newConversation()),
    })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ updated_at: NOW }));
});

const updateAssistant = statement(({ id, assistant, state }: { id: string; assistant: string; state: string }) =>
  query.updateTable('conversations').set({ assistant, state }).where('id', '=', id).where('turn', '=', 0),
);

const insertRun = statement(({ id, runId }: { id: string; runId: string }) =>
  query
    .insertInto('runs')
    .values({ conversation_id: id, run_id: runId })
    .onConflict((conflict) => conflict.doNothing()),
);

const selectRuns = statement(({ id }: { id: string }) =>
  query.selectFrom('runs').select('run_id').where('conversation_id', '=', id),
);

const firstSteps = query.selectFrom('steps').select(['conversation_id', 'step']).where('turn', '=', 1);

const selectFirstSteps = statement(({ id }: { id: string }) =>
  firstSteps.where('conversation_id', '=', id).orderBy('at', 'desc'),
);

function senderIn({ step }: { step: string }): string | undefined {
  const { record }: Step = JSON.parse(step);
  return (record.kind === 'input' && 'userId' in record.input.payload && record.input.payload.userId) || undefined;
}

export const createConversations = (db: Database): Conversations => ({
  async look(id, messageId) {
    const [row] = await db.read(selectState({ id, messageId }));
    if (!row) return { working: false, lastSeq: 0 };
    return {
      conversation: JSON.parse(row.state),
      working: row.phase === 'working',
      lastSeq: row.last_seq,
      handled: row.record === null ? undefined : recordIn({ record: row.record, packed: row.packed }),
      interrupt: toInterrupt(row),
    };
  },

  ensure: (id, runId) =>
    db.write(async (tx) => {
      if (await isBarred(tx, runId)) return false;
      if (await isRestarting(tx, id)) throw new Error('The conversation is being restarted. This run waits for that.');
      await tx.run(insertConversation({ id }));
      await tx.run(insertRun({ id, runId }));
      return true;
    }),

  async assign(id, assistant) {
    const state = JSON.stringify({ ...newConversation(), assistant });
    await db.write((tx) => tx.run(updateAssistant({ id, assistant, state })));
  },

  runs: async (id) => (await db.read(selectRuns({ id }))).map(({ run_id }) => run_id),

  list: (filter) => listConversations(db, filter),

  async *ids(filter) {
    const ids = matching(filter).select('id').orderBy('id').limit(PAGE);
    for await (const { id } of paged<{ id: string }>(db, (last) => ids.where('id', '>', last?.id ?? '').compile())) {
      yield id;
    }
  },

  async begunBy(userId) {
    const rows = (await db.read(firstSteps.compile())).filter((row) => senderIn(row) === userId);
    return [...new Set(rows.map(({ conversation_id }) => conversation_id))];
  },

  firstSender: async (id) => (await db.read(selectFirstSteps({ id }))).map(senderIn).find(Boolean),

  interrupt: (id, word) => interrupt(db, id, word),
  transcript: (id, page) => transcript(db, id, page),
  forget: (id, runIds, options) => forget(db, id, runIds, options),
});
