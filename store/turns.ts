import { sql } from 'kysely';
import type { Entry } from '../protocol/transcript.js';
import { commit } from './commit.js';
import { lock } from './lock.js';
import { type Database, paged } from './sql/database.js';
import { unpack } from './sql/pack.js';
import { query, statement } from './sql/statement.js';
import type { Tables } from './sql/tables.js';
import { createSteps } from './steps.js';
import type { Past, TurnRecord, Turns } from './store.js';

const PAGE = 50;

export const recordIn = ({ record, packed }: Pick<Tables['turns'], 'record' | 'packed'>) =>
  (packed ? unpack(packed) : JSON.parse(record)) as TurnRecord;

const turnsOf = (id: string) => query.selectFrom('turns').where('conversation_id', '=', id);

// One statement, so that the summary and the turns after it are of one moment. The summary comes as turn 0.
const selectPast = statement(({ id }: { id: string }) => {
  const summary = query.selectFrom('summaries').where('conversation_id', '=', id);
  return turnsOf(id)
    .select(['turn', 'entries as text'])
    .where('turn', '>', sql<number>`coalesce(${summary.select('through')}, 0)`)
    .where('entries', '<>', '[]')
    .unionAll(summary.select([sql.lit(0).as('turn'), 'text']))
    .orderBy('turn');
});

const upsertSummary = statement(({ id, through, text }: { id: string; through: number; text: string }) =>
  query
    .insertInto('summaries')
    .values({ conversation_id: id, through, text })
    .onConflict((conflict) =>
      conflict.column('conversation_id').doUpdateSet({ through, text }).where('summaries.through', '<=', through),
    ),
);

const selectLastMessage = statement(({ id }: { id: string }) =>
  turnsOf(id).select(['record', 'packed']).where('began_by', '=', 'message').orderBy('turn', 'desc').limit(1),
);

const selectTurns = statement(({ id, after }: { id: string; after: number }) =>
  turnsOf(id).select(['turn', 'record', 'packed', 'entries']).where('turn', '>', after).orderBy('turn').limit(PAGE),
);

export const createTurns = (db: Database): Turns => ({
  ...createSteps(db),

  commit: (turn) => db.write((tx) => commit(tx, turn)),

  async past(id) {
    const past: Past = { turns: [] };
    for (const { turn, text } of await db.read(selectPast({ id }))) {
      if (turn === 0) past.summary = text;
      else past.turns.push({ turn, entries: JSON.parse(text) });
    }
    return past;
  },

  summarise: (id, summary) =>
    db.write(async (tx) => {
      if (await lock(tx, id)) await tx.run(upsertSummary({ id, ...summary }));
    }),

  async lastMessage(id) {
    const [row] = await db.read(selectLastMessage({ id }));
    return row && recordIn(row);
  },

  async *all(id) {
    type Row = Pick<Tables['turns'], 'turn' | 'record' | 'packed' | 'entries'>;
    for await (const row of paged<Row>(db, (last) => selectTurns({ id, after: last?.turn ?? 0 }))) {
      yield { ...recordIn(row), entries: JSON.parse(row.entries) as Entry[] };
    }
  },
});
