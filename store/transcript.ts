import { UsageError } from '../support/errors.js';
import type { Database } from './sql/database.js';
import { query, statement } from './sql/statement.js';
import type { TranscriptLine } from './store.js';

/** The turn and the place in it of the last line read. */
const CURSOR = /^(\d{1,9})\.(\d{1,9})$/;

const selectLines = statement(({ id, from, limit }: { id: string; from: number; limit: number }) =>
  query
    .selectFrom('turns')
    .select(['turn', 'lines'])
    .where('conversation_id', '=', id)
    .where('turn', '>=', from)
    .where('lines', '<>', '[]')
    .orderBy('turn')
    .limit(limit),
);

export async function transcript(
  db: Database,
  id: string,
  { limit, after = '0.0' }: { limit: number; after?: string },
) {
  const cursor = CURSOR.exec(after);
  if (!cursor) throw new UsageError('`after` must be the `next` of an earlier page.');
  const [from, last] = [Number(cursor[1]), Number(cursor[2])];

  // The first turn may have been read to its end, and one more line shows whether any follow.
  const turns = await db.read(selectLines({ id, from, limit: limit + 2 }));
  const unread = turns
    .flatMap(({ turn, lines }) => (JSON.parse(lines) as TranscriptLine[]).map((line, place) => ({ turn, place, line })))
    .filter(({ turn, place }) => turn > from || place > last);
  const lines = unread.slice(0, limit).map(({ line }) => line);
  const end = unread[limit - 1];
  return end && unread.length > limit ? { lines, next: `${end.turn}.${end.place}` } : { lines };
}
