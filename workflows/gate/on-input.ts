// The start of a turn: what has lapsed since the last one, and what each kind of input asks for.
import { isJob, type Wait } from '../../protocol/call.js';
import { canonical } from '../../protocol/canonical.js';
import type { Part } from '../../protocol/draft.js';
import type { Message, Payload } from '../../protocol/signals.js';
import { conclude, handToHuman, phrase, propose, reply, stop } from './conclude.js';
import { onDecision } from './consent.js';
import { setTasks } from './tasks.js';
import { change, type Transition, type Turn } from './turn.js';
import { closeWaits, removeWaits, voidConsent, withdrawBlocked } from './waits.js';

export function lapse(turn: Turn): Turn {
  // The timer runs on Temporal's clock, which may be ahead of the worker's.
  const now = turn.input.name === 'expire' ? Math.max(turn.admitted.at, turn.item.receivedAt) : turn.admitted.at;
  const due = turn.conversation.waits.filter(({ expiresAt = Infinity }) => expiresAt <= now);
  const expired = closeWaits(turn, due, 'skipped', 'expired');
  const { tasks, tasksExpireAt, lastCalls } = expired.conversation;
  const recent = change(expired, { lastCalls: lastCalls.filter((call) => call.at + turn.limits.taskTtl > now) });
  const earlierTasks = tasksExpireAt <= now ? [] : tasks;
  return { ...setTasks(recent, earlierTasks), earlierTasks };
}

export function onInput(start: Turn): Transition {
  const {
    input,
    admitted: { verdict, settled },
  } = start;
  if (verdict === 'failed') return stop(start, 'error');
  if (verdict === 'bound_changed') {
    return reply(start, { kind: 'error', stopReason: 'bound_value', parts: [phrase('boundChanged')] });
  }
  const turn = input.name === 'message' ? takeMessage(withdrawBlocked(start), input.payload) : start;
  if (verdict === 'blocked') return stop(turn, 'input_guardrail');
  if (turn.lost) return stop(turn, 'error');
  // A result says what has happened already, so no cancel can undo it.
  if (verdict !== 'accepted' && input.name !== 'result') return stop(turn, verdict);

  const { tasks, waits, unsettled, withHuman } = turn.conversation;
  switch (input.name) {
    case 'message':
      return withHuman ? handToHuman(turn) : propose(turn);
    case 'decision':
    case 'result': {
      const wait = waits.find(({ callId }) => callId === input.payload.callId);
      const touched = { ...turn, touchedWaits: true };
      if (!wait) return conclude(touched, []);
      if (input.name === 'decision') return onDecision(touched, wait, input.payload);
      return endRunning(touched, [wait], withHuman && isJob(wait) ? true : undefined);
    }
    case 'notify':
      return onNotice(takeSender(turn, input.payload), input.payload);
    case 'handover': {
      const toHuman = input.payload.to === 'human';
      const handed = change(turn, { withHuman: toHuman, ...(!toHuman && { toldOfHuman: undefined }) });
      const held = toHuman ? [] : waits.filter(({ held }) => held);
      return held.length > 0 ? endRunning({ ...handed, touchedWaits: true }, held) : announce(handed, []);
    }
    case 'cancel': {
      const hasOpen = tasks.length > 0 || waits.some(({ waitingFor, next }) => waitingFor !== 'job' || next);
      if (hasOpen && !input.payload.only) return stop(turn, 'cancelled');
      return reply(turn, { kind: 'cancelled', stopReason: 'cancelled', parts: [] });
    }
    case 'settle': {
      const { callId, status } = input.payload;
      const known = change(turn, { unsettled: unsettled.filter((id) => id !== callId) });
      const phrase = status === 'ok' ? 'settledOk' : 'settledFailed';
      return announce(known, settled ? [{ say: 'call', phrase, call: settled }] : []);
    }
    case 'acknowledge':
      return announce(change(turn, { errorSeen: true }), []);
    case 'expire':
      return announce(turn, []);
  }
}

/** The writes behind the calls go once these have succeeded. Calls that are to be `held` come back as waits. */
const endRunning = (turn: Turn, waits: Wait[], held?: true): Transition => [
  { ...removeWaits(turn, waits), queue: waits.flatMap(({ next = [] }) => next) },
  { type: 'execute', calls: waits.map(({ next, ...running }) => ({ ...running, held })) },
];

/** Whatever a notice says, and whenever, it takes the place of a timed one with its id. */
function onNotice(turn: Turn, { id: given, noticeId, text, author, at }: Payload<'notify'>): Transition {
  const id = noticeId ?? given ?? turn.item.id;
  const { notice } = turn.admitted;
  const others = turn.conversation.notices?.filter((other) => other.id !== id) ?? [];
  const notices = notice ? [...others, { ...notice, id, text, author }].sort((a, b) => a.at - b.at) : others;
  const noted = change(turn, { notices: notices.length > 0 ? notices : undefined });
  return announce(noted, at === undefined && text.trim() ? [{ say: 'text' }] : []);
}

const announce = (turn: Turn, parts: Part[]) => reply(turn, { kind: 'answer', stopReason: 'completed', parts });

/** Who the conversation is with, and where they are reached. */
function takeSender(
  turn: Turn,
  { userId, context: given, replyTo }: Pick<Message, 'userId' | 'context' | 'replyTo'>,
): Turn {
  const known = turn.conversation;
  const [owner, context] = [known.owner ?? userId, { ...known.context, ...given }];
  const next = change(turn, { owner, context, replyTo: replyTo ?? known.replyTo });
  return owner === known.owner && canonical(context) === canonical(known.context) ? next : voidConsent(next);
}

/** What a message brings besides its text. It also shows that the user is not idle. */
export function takeMessage(start: Turn, message: Message): Turn {
  const turn = takeSender(start, message);
  const known = turn.conversation;
  const expiresAt = turn.admitted.at + turn.limits.taskTtl;
  return change(turn, {
    timeZone: message.timeZone ?? known.timeZone,
    language: turn.admitted.language ?? known.language,
    tasksExpireAt: expiresAt,
    waits: known.waits.map((wait) => (wait.waitingFor === 'user' ? { ...wait, expiresAt } : wait)),
  });
}
