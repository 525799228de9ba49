// What operators look at. It all comes from the store, so it needs no Temporal and no worker.
import { TOP_LEVEL } from '../../protocol/assistant.js';
import { stateOf } from '../../protocol/conversation.js';
import { jobWorkflowIdOf } from '../../protocol/job.js';
import { SHOWN_RESULT_BYTES } from '../../protocol/names.js';
import type { Pending } from '../../protocol/reply.js';
import type { CallRecord, Calls, Conversations, Outbox, Store } from '../../store/store.js';
import { UsageError } from '../../support/errors.js';
import { headBytes } from '../../support/text.js';
import { noSuchConversation } from '../errors.js';

const ALL = 1_000_000_000;

export interface Page<Row> {
  rows: Row[];
  /** Whether rows beyond the limit match too. */
  more: boolean;
  /** The `after` that gives those. */
  next?: string;
}

async function page<Filter extends { limit: number }, Row extends object>(
  list: (filter: Filter) => Promise<(Row & { cursor?: string })[]>,
  filter: Filter,
): Promise<Page<Row>> {
  const found = await list({ ...filter, limit: filter.limit + 1 });
  const more = found.length > filter.limit;
  const rows = found.slice(0, filter.limit).map(({ cursor, ...row }) => row as Row);
  return { rows, more, next: more ? found[filter.limit - 1]?.cursor : undefined };
}

export const listConversations = ({ conversations }: Store, filter: Parameters<Conversations['list']>[0]) =>
  page(conversations.list, filter);

export interface ListedCall extends CallRecord {
  assistant?: string;
  /** Missing for a write that is queued behind a running one. */
  waitingFor?: Pending['waitingFor'];
  /** Of the team's workflow that a running call waits for. */
  workflowId?: string;
}

export async function listCalls(
  { calls, jobs, conversations }: Store,
  filter: Parameters<Calls['list']>[0],
): Promise<Page<ListedCall>> {
  const { rows, ...rest } = await page(calls.list, filter);
  const withWait = async (call: CallRecord): Promise<ListedCall> => {
    if (call.status !== 'waiting' && call.status !== 'running') return call;
    const { conversation } = await conversations.look(call.conversationId);
    const job = call.status === 'running' ? await jobs.get(call.callId) : undefined;
    return {
      ...call,
      waitingFor: conversation?.waits.find(({ callId }) => callId === call.callId)?.waitingFor,
      workflowId: job?.work.kind === 'workflow' ? jobWorkflowIdOf(call) : undefined,
    };
  };
  return { rows: await Promise.all(rows.map(withWait)), ...rest };
}

/** The ids of the team's workflows that these conversations wait for. */
export async function runningWorkflows({ jobs }: Store, conversationIds: string[]): Promise<string[]> {
  const found: string[] = [];
  for (const id of conversationIds) {
    const running = (await jobs.of(id)).filter(({ work, ending }) => work.kind === 'workflow' && !ending);
    found.push(...running.map(({ call }) => jobWorkflowIdOf(call)));
  }
  return found;
}

export const listPushes = ({ outbox }: Store, filter: Parameters<Outbox['list']>[0]) => page(outbox.list, filter);

/** What an operator should know of, whatever they were looking for. */
export async function findWarnings({ calls, outbox, pauses }: Store) {
  return {
    unknownWrites: (await calls.list({ status: 'unknown', limit: 1 })).length > 0,
    undeliveredPushes: (await outbox.list({ limit: 1 })).length > 0,
    paused: await pauses.ofEveryAssistant(),
  };
}

export type ConversationReport = Awaited<ReturnType<typeof reportOn>>;

/** One conversation whole: its state, transcript, calls and undelivered pushes, each oldest first. */
export async function reportOn(store: Store, id: string) {
  const { conversation, working } = await store.conversations.look(id);
  if (!conversation) throw noSuchConversation(id);
  return {
    id,
    owner: conversation.owner,
    replyTo: conversation.replyTo,
    ...stateOf(conversation, working),
    messages: (await store.conversations.transcript(id, { limit: ALL })).lines,
    calls: await callsWithResults(store, id),
    pushes: await store.outbox.list({ conversationId: id, limit: ALL }),
  };
}

/** One at a time, since a whole result can be megabytes. */
async function callsWithResults(store: Store, conversationId: string) {
  const calls: (ListedCall & { result?: string })[] = [];
  for (const call of (await listCalls(store, { conversationId, limit: ALL })).rows.reverse()) {
    const body = (await store.calls.get(call.callId))?.body;
    calls.push({ ...call, result: body ? headBytes(body, SHOWN_RESULT_BYTES) : undefined });
  }
  return calls;
}

export async function findCall({ calls }: Store, callId: string) {
  const call = await calls.get(callId);
  if (!call) throw new UsageError(`There is no call "${callId}". \`errand calls\` lists them.`);
  return call;
}

/** The conversation in which a call waits, for whom, and whether its tool is paused. */
export async function findWait(store: Store, callId: string) {
  const { conversationId, status } = await findCall(store, callId);
  const { conversation } = await store.conversations.look(conversationId);
  const wait = conversation?.waits.find((call) => call.callId === callId);
  if (!wait) throw new UsageError(`Call ${callId} is not waiting for a decision. Its status is ${status}.`);
  const paused = await store.scopedTo(conversation?.assistant ?? TOP_LEVEL).pauses.all();
  return { conversationId, tool: wait.tool, waitingFor: wait.waitingFor, isPaused: paused.includes(wait.tool) };
}
