// What operators look at. It all comes from the store, so it needs no Temporal and no worker.
import { stateOf } from '../../protocol/conversation.js';
import { jobWorkflowIdOf } from '../../protocol/job.js';
import type { CallRecord, Calls, Conversations, Outbox, Store } from '../../store/store.js';
import { UsageError } from '../../support/errors.js';
import { noSuchConversation } from '../errors.js';

const ALL = 1_000_000_000;

export interface Page<Row> {
  rows: Row[];
  /** Whether rows beyond the limit match too. */
  more: boolean;
}

async function page<Filter extends { limit: number }, Row>(list: (filter: Filter) => Promise<Row[]>, filter: Filter) {
  const found = await list({ ...filter, limit: filter.limit + 1 });
  return { rows: found.slice(0, filter.limit), more: found.length > filter.limit };
}

export const listConversations = ({ conversations }: Store, filter: Parameters<Conversations['list']>[0]) =>
  page(conversations.list, filter);

/** `workflowId` names the team's workflow that a running call waits for. */
export type ListedCall = CallRecord & { assistant?: string; workflowId?: string };

export async function listCalls(
  { calls, jobs }: Store,
  filter: Parameters<Calls['list']>[0],
): Promise<Page<ListedCall>> {
  const { rows, more } = await page(calls.list, filter);
  const withWorkflow = async (call: CallRecord) => {
    const job = call.status === 'running' ? await jobs.get(call.callId) : undefined;
    return job?.work.kind === 'workflow' ? { ...call, workflowId: jobWorkflowIdOf(call) } : call;
  };
  return { rows: await Promise.all(rows.map(withWorkflow)), more };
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
    calls: (await store.calls.list({ conversationId: id, limit: ALL })).reverse(),
    pushes: await store.outbox.list({ conversationId: id, limit: ALL }),
  };
}

export async function findCall({ calls }: Store, callId: string) {
  const call = await calls.get(callId);
  if (!call) throw new UsageError(`There is no call "${callId}". \`errand calls\` lists them.`);
  return call;
}

/** The conversation in which a call waits, and for whom. */
export async function findWait(store: Store, callId: string) {
  const { conversationId, status } = await findCall(store, callId);
  const { conversation } = await store.conversations.look(conversationId);
  const wait = conversation?.waits.find((call) => call.callId === callId);
  if (!wait) throw new UsageError(`Call ${callId} is not waiting for a decision. Its status is ${status}.`);
  return { conversationId, waitingFor: wait.waitingFor };
}
