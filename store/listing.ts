// Conversations as staff list them.
import { sql } from 'kysely';
import { unlessTopLevel } from '../protocol/assistant.js';
import { reasonsOf } from '../protocol/attention.js';
import type { Conversation } from '../protocol/conversation.js';
import type { Phase } from '../protocol/reply.js';
import { cursorAt, past } from './cursor.js';
import type { Database } from './sql/database.js';
import { query, unlessNull } from './sql/statement.js';
import type { Conversations } from './store.js';

const WORKING = sql<boolean>`exists (select 1 from steps where steps.conversation_id = conversations.id)`;
export const PHASE = sql<Phase>`case when ${WORKING} then 'working' else phase end`;

const FAILING = sql`from outbox where conversation_id = conversations.id and error is not null`;
const PUSH_ERROR = sql<string | null>`(select error ${FAILING} order by at desc limit 1)`;
const SINCE = sql<number | null>`coalesce(attention_at, (select min(at) ${FAILING}))`;

/** Both halves have an index of their own, so the queue costs nothing for a conversation that is not in it. */
const IN_QUEUE = sql<boolean>`id in (
  select id from conversations where attention_at is not null
  union select conversation_id from outbox where error is not null)`;

export function matching({ assistant, userId, since }: Parameters<Conversations['ids']>[0]) {
  let found = query.selectFrom('conversations');
  if (assistant !== undefined) found = found.where('assistant', '=', assistant);
  if (userId !== undefined) found = found.where('owner', '=', userId);
  if (since !== undefined) found = found.where('updated_at', '>=', since);
  return found;
}

export async function listConversations(
  db: Database,
  { id, phase, attention, after, limit, ...filter }: Parameters<Conversations['list']>[0],
): ReturnType<Conversations['list']> {
  const [time, order] = attention ? ([SINCE, 'asc'] as const) : ([sql.ref('updated_at'), 'desc'] as const);
  let found = matching(filter);
  if (id !== undefined) found = found.where('id', '=', id);
  if (phase === 'working') found = found.where('id', 'in', query.selectFrom('steps').select('conversation_id'));
  else if (phase) found = found.where('phase', '=', phase).where(sql<boolean>`not ${WORKING}`);
  if (attention !== undefined) found = found.where(attention ? IN_QUEUE : sql<boolean>`${SINCE} is null`);
  if (after !== undefined) found = found.where(past(after, sql`${time}, id`, order));

  // The page is chosen first, so that no other conversation's state is read.
  const page = found.select('id').orderBy(time, order).orderBy('id', order).limit(limit);
  const rows = await db.read(
    query
      .selectFrom('conversations')
      .where('id', 'in', page)
      .select(['id', 'assistant', 'owner', 'turn', 'updated_at', 'state', 'summary', 'taken_by'])
      .select([PHASE.as('phase'), SINCE.as('since'), PUSH_ERROR.as('push_error')])
      .orderBy(time, order)
      .orderBy('id', order)
      .compile(),
  );
  return rows.map((row) => {
    const conversation: Conversation = JSON.parse(row.state);
    return {
      id: row.id,
      assistant: unlessTopLevel(row.assistant),
      owner: unlessNull(row.owner),
      phase: row.phase,
      turns: row.turn,
      updatedAt: Math.round(row.updated_at),
      attention: row.since !== null,
      reasons: [...reasonsOf(conversation), ...(row.push_error === null ? [] : (['failing_push'] as const))],
      attentionSince: row.since === null ? undefined : Math.round(row.since),
      approvals: conversation.waits.filter(({ waitingFor }) => waitingFor === 'approver').map(({ tool }) => tool),
      summary: unlessNull(row.summary),
      takenBy: unlessNull(row.taken_by),
      pushError: unlessNull(row.push_error),
      cursor: cursorAt((attention && row.since) || row.updated_at, row.id),
    };
  });
}
