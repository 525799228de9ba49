import { sql } from 'kysely';
import { TOP_LEVEL } from '../protocol/assistant.js';
import { needsAttention } from '../protocol/attention.js';
import { phaseOf } from '../protocol/conversation.js';
import type { ConversationEvent } from '../protocol/events.js';
import { keepAttachments } from './attachments.js';
import { closeEvents, topicOf } from './events.js';
import { isBarred } from './forget.js';
import { dropInterrupt } from './interrupts.js';
import { keepJobs } from './jobs.js';
import { noteDecision, recordCall, settleCall, voidCache } from './journal.js';
import { lock } from './lock.js';
import { addAlerts, addPush } from './outbox.js';
import type { Transaction } from './sql/database.js';
import { pack } from './sql/pack.js';
import { NOW, query, statement } from './sql/statement.js';
import { type Flag, flag, type Tables } from './sql/tables.js';
import type { Commit, TurnRecord } from './store.js';
import { addTallies } from './tallies.js';

const insertTurn = statement(
  ({ conversation_id, turn, began_by, lines, entries, packed }: Omit<Tables['turns'], 'record'>) =>
    query.insertInto('turns').values({ conversation_id, turn, began_by, lines, entries, record: '', packed }),
);

const insertHandled = statement(({ conversation_id, message_id, turn }: Tables['handled']) =>
  query
    .insertInto('handled')
    .values({ conversation_id, message_id, turn })
    .onConflict((conflict) => conflict.doNothing()),
);

const deleteSteps = statement(({ id }: { id: string }) => query.deleteFrom('steps').where('conversation_id', '=', id));

type State = Omit<Tables['conversations'], 'cache_epoch' | 'updated_at' | 'attention_at'> &
  Record<'attention' | 'withHuman', Flag>;

const updateState = statement(
  ({ id, turn, committed_seq, assistant, owner, phase, state, attention, withHuman, summary, taken_by }: State) =>
    query
      .updateTable('conversations')
      .set({ turn, committed_seq, assistant, owner, phase, state, updated_at: NOW })
      .set({
        attention_at: sql`case when ${attention} = 1 then coalesce(attention_at, ${NOW}) end`,
        summary: sql`case when ${withHuman} = 1 then coalesce(${summary}, summary) end`,
        taken_by: sql`case when ${withHuman} = 1 then coalesce(${taken_by}, taken_by) end`,
      })
      .where('id', '=', id),
);

export async function commit(tx: Transaction, ended: Commit): Promise<boolean> {
  const { conversationId: id, turn, conversation } = ended;
  const { assistant = TOP_LEVEL } = conversation;
  const locked = await lock(tx, id, turn);
  if (!locked || (await isBarred(tx, ended.runId))) return false;

  await recordTurn(tx, ended);
  await keepAttachments(tx, ended);
  for (const call of ended.calls) {
    if (!(await recordCall(tx, locked, call))) await settleCall(tx, call);
  }
  const { callId, note } = ended.input.name === 'decision' ? ended.input.payload : {};
  if (callId && note) await tx.run(noteDecision({ callId, note }));
  await keepJobs(tx, ended);
  if (ended.voidCache) await voidCache(tx, id);
  if (conversation.replyTo && !ended.silent) await addPush(tx, ended, conversation.replyTo);
  if (ended.alerts) await addAlerts(tx, { conversationId: id, turn, assistant, ...ended.alerts });
  await addTallies(tx, assistant, ended.tallies ?? []);

  const lastSeq = await closeEvents(tx, locked, (running) => closingEvents(ended, running));
  await tx.run(deleteSteps({ id }));
  await tx.run(
    updateState({
      id,
      turn,
      committed_seq: lastSeq,
      assistant,
      owner: conversation.owner ?? null,
      phase: phaseOf(conversation),
      attention: flag(needsAttention(conversation)),
      withHuman: flag(conversation.withHuman),
      summary: ended.handover?.summary ?? null,
      taken_by: ended.handover?.by ?? null,
      state: JSON.stringify(conversation),
    }),
  );
  tx.wake(topicOf(id));
  return true;
}

async function recordTurn(tx: Transaction, ended: Commit) {
  const { conversationId: id, turn, messageId, input, at, reply, silent, trace } = ended;
  await tx.run(
    insertTurn({
      conversation_id: id,
      turn,
      began_by: input.name,
      lines: JSON.stringify(ended.lines),
      entries: JSON.stringify(ended.entries),
      packed: pack({ turn, messageId, input, at, reply, silent, trace } satisfies TurnRecord),
    }),
  );
  for (const handled of [messageId, ...ended.joined]) {
    await tx.run(insertHandled({ conversation_id: id, message_id: handled, turn }));
    await dropInterrupt(tx, { id, messageId: handled });
  }
}

/** What makes the text streamed so far equal the reply's, and then the reply. */
function closingEvents({ reply, silent }: Commit, running: ConversationEvent[]): ConversationEvent[] {
  const { messageId } = reply;
  const deltas = running
    .slice(running.findLastIndex(({ type }) => type === 'reset') + 1)
    .flatMap((event) => (event.type === 'delta' ? [event.data] : []));
  const streamed = deltas.map(({ text }) => text).join('');
  const text = silent ? '' : reply.text;
  const stands = text.startsWith(streamed) && deltas.every((delta) => delta.messageId === messageId);
  const rest = stands ? text.slice(streamed.length) : text;

  const events: ConversationEvent[] = [];
  if (!stands) events.push({ type: 'reset', data: { messageId } });
  if (rest) events.push({ type: 'delta', data: { messageId, text: rest } });
  if (!silent) events.push({ type: 'reply', data: reply });
  return events;
}
