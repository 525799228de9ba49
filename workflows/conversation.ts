// The conversation workflow: signals fill an inbox, and turns empty it one at a time.

import {
  CancellationScope,
  condition,
  defineQuery,
  isCancellation,
  makeContinueAsNewFunc,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { needsAttention } from '../protocol/attention.js';
import { type Conversation, newConversation, spareIdOf, stateOf } from '../protocol/conversation.js';
import { STATE_QUERY, WORKFLOW_TASK_TIMEOUT_MS } from '../protocol/names.js';
import type { State } from '../protocol/reply.js';
import type { Item } from '../protocol/steps.js';
import { HISTORY_VERSION } from '../protocol/version.js';
import { Alarm } from './alarm.js';
import { INBOX_FULL, Inbox } from './inbox.js';
import { Senders } from './send.js';
import { onSignal } from './signals.js';
import { hasLongTasks } from './steps.js';
import { clearAttention, showState } from './story.js';
import { expiry, type Live, refuse, runTurn } from './turn.js';
import { requireCurrentHistory } from './version.js';

/** Temporal delays the successor of a run that was shorter than this. */
const MIN_RUN_MS = 1000;
/** For a run that got no signal, and so no limits. */
const CLOSE_UNUSED_AFTER_MS = 3_600_000;

/** How often a timer that is due asks whether a removed assistant is back. */
const REST_MS = 600_000;

const MAX_REFUSALS = 1000;

/** What one run hands to the next. Senders start the workflow with no argument. */
interface Carried {
  /** Left out when a run is restarted from the store. */
  conversation?: Conversation;
  inbox: Item[];
  /** How many signals have come with no id. */
  received?: number;
  /** The `messageId` of the latest reply that a `send` update returned. */
  returned?: string;
  /** The inbox holds all that will ever come, as in a replay, so the workflow closes once it is empty. */
  complete?: true;
  /** Set by a run that continues as new. */
  version?: number;
}

export async function conversation(carried?: Carried | null): Promise<void> {
  requireCurrentHistory(carried?.version);
  try {
    await converse(carried);
  } catch (error) {
    if (isCancellation(error)) clearAttention();
    throw error;
  }
  clearAttention();
}

async function converse(carried?: Carried | null): Promise<void> {
  const inbox = new Inbox(carried?.inbox ?? [], carried?.received);
  const live: Live = { conversation: carried?.conversation ?? newConversation(), inbox, restsUntil: 0 };
  onSignal((name, payload) => inbox.receive(name, payload, live.conversation));
  const senders = new Senders(live, carried?.returned);
  setHandler(defineQuery<State>(STATE_QUERY), () => stateOf(live.conversation, inbox.busy));
  void CancellationScope.nonCancellable(() => refuseOverflow(live));
  // With no signal to answer, nothing else would load the stored state and set its timers.
  if (carried && !carried.conversation && !inbox.busy) inbox.items.push(expiry(live.conversation));
  const alarm = new Alarm();
  let activeAt = Date.now();

  for (;;) {
    if (shouldContinueAsNew() && inbox.overflow.length === 0 && !senders.any) {
      // No `await` between reading the inbox and leaving, or a signal could fall between the runs.
      const continueAsNew = makeContinueAsNewFunc<typeof conversation>({
        workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT_MS,
      });
      clearAttention();
      await continueAsNew({
        ...carried,
        version: HISTORY_VERSION,
        conversation: live.conversation,
        inbox: inbox.items,
        received: inbox.unnamed,
        returned: senders.returned,
      });
    }

    if (carried?.complete && !inbox.busy) return;
    const expiresAt = Math.max(nextExpiry(live.conversation), live.restsUntil);
    // Signals come first, since one of them may replace the notice that is due.
    inbox.current =
      inbox.take(live.conversation.storeId) ??
      dueNotice(live) ??
      (expiresAt <= Date.now() ? expiry(live.conversation) : undefined);
    showState(live.conversation, inbox.busy, live.refused);
    if (inbox.current) {
      const item = inbox.current;
      // Cancelling the workflow lets the turn finish, so that a write in flight still reports its status.
      await CancellationScope.nonCancellable(() => serve(live, senders, item));
      // An erased conversation, or a signal that could not begin one, leaves no run behind.
      if (live.forgotten || (live.conversation.turn === 0 && !inbox.busy && inbox.overflow.length === 0)) return;
      if (item.name !== 'expire') activeAt = Date.now();
      continue;
    }

    const { notices = [] } = live.conversation;
    const closesAt = activeAt + idleTimeOf(live.conversation);
    if (closesAt <= Date.now()) return;
    const noticeAt = Math.max(notices[0]?.at ?? Infinity, live.restsUntil);
    const ringsAt = Math.min(noticeAt, expiresAt, closesAt);
    const why = ringsAt === closesAt ? 'Close when idle' : 'Expire what is open';
    // A conversation that waits only for jobs needs no timer.
    if (ringsAt < Infinity) alarm.ringBy(ringsAt, ringsAt === noticeAt ? 'Deliver a notice' : why);
    await condition(() => inbox.items.length > 0 || (ringsAt < Infinity && alarm.rang));
  }
}

async function serve(live: Live, senders: Senders, item: Item): Promise<void> {
  const { turn } = live.conversation;
  const refusal = await runTurn(live, item);
  live.refused = refusal && { name: item.name, code: refusal.code };
  live.restsUntil = refusal?.code === 'assistant_removed' ? Date.now() + REST_MS : 0;
  if (item.due && live.conversation.turn === turn && !live.restsUntil) {
    live.conversation = withNoticeRenamed(live.conversation);
  }
  await senders.answer(item, refusal);
}

/** How long the run stays open with no signal. Only an open run can show in Temporal that it needs attention. */
function idleTimeOf(conversation: Conversation): number {
  const { waits, notices = [], unsettled, limits } = conversation;
  if (waits.length + notices.length + unsettled.length > 0) return Infinity;
  const closeAfter = limits?.closeAfter ?? CLOSE_UNUSED_AFTER_MS;
  // Once the store has erased the conversation, an open run would keep its history from ever being deleted.
  return needsAttention(conversation) ? Math.max(closeAfter, limits?.retention ?? Infinity) : closeAfter;
}

/** Another signal has taken the due notice's id. If its spare id is taken too, it goes, or it would be due for ever. */
function withNoticeRenamed(conversation: Conversation): Conversation {
  const [due, ...later] = conversation.notices ?? [];
  const hasSpare = due && due.messageId !== spareIdOf(due);
  return { ...conversation, notices: hasSpare ? [{ ...due, messageId: spareIdOf(due) }, ...later] : later };
}

function dueNotice({ conversation: { notices: [next] = [] }, restsUntil }: Live): Item | undefined {
  if (!next || Math.max(next.at, restsUntil) > Date.now()) return undefined;
  const { id: noticeId, messageId: id, text, author } = next;
  return { id, name: 'notify', payload: { noticeId, text, author }, receivedAt: Date.now(), due: true };
}

function shouldContinueAsNew(): boolean {
  const { continueAsNewSuggested, runStartTime } = workflowInfo();
  // Only a new run can have a shorter task timeout than the one that a bare signal's sender chose.
  return continueAsNewSuggested || (hasLongTasks() && Date.now() - runStartTime.getTime() > MIN_RUN_MS);
}

function nextExpiry({ waits, tasks, tasksExpireAt }: Conversation): number {
  return Math.min(tasks.length > 0 ? tasksExpireAt : Infinity, ...waits.map(({ expiresAt }) => expiresAt ?? Infinity));
}

/** Tells senders that the inbox was full, beside whatever turn is running. */
async function refuseOverflow(live: Live): Promise<never> {
  const { overflow } = live.inbox;
  for (;;) {
    await condition(() => overflow.length > 0);
    const messageIds = overflow.slice(0, MAX_REFUSALS);
    await refuse(live, messageIds, INBOX_FULL);
    overflow.splice(0, messageIds.length);
  }
}
