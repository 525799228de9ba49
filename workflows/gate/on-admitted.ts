// The start of a turn: what has lapsed since the last one, and then what each kind of input asks for.
import type { Wait } from '../../protocol/conversation.js';
import type { Part } from '../../protocol/draft.js';
import type { Decision, Message } from '../../protocol/signals.js';
import { conclude, dropAll, phrase, propose, reply, stop } from './conclude.js';
import { setTasks } from './tasks.js';
import { change, type Transition, type Turn } from './turn.js';
import { closeWaits, release, removeWaits } from './waits.js';

const MAX_REMEMBERED = 50;

export function onAdmitted(start: Turn): Transition {
  const sent = start.conversation.waits.filter(({ callId }) => start.admitted.sent?.includes(callId));
  const turn = lapse(removeWaits(start, sent));
  // Running a call that the journal has already only reads its status.
  if (sent.length > 0)
    return [
      { ...turn, recovering: true },
      { type: 'execute', calls: sent },
    ];
  return onInput(turn);
}

function lapse(turn: Turn): Turn {
  const { at, behind, verdict } = turn.admitted;
  // The timer runs on Temporal's clock, which may be ahead of the worker's.
  const now = turn.input.name === 'expire' ? Math.max(at, turn.item.receivedAt) : at;
  const writes = turn.conversation.waits.filter(({ effect }) => effect === 'write');
  const voided = behind || verdict === 'lost' ? closeWaits(turn, writes, 'skipped', 'voided') : turn;
  const due = voided.conversation.waits.filter(({ expiresAt }) => expiresAt <= now);
  const expired = closeWaits(voided, due, 'skipped', 'expired');
  const { tasks, tasksExpireAt, lastCalls } = expired.conversation;
  const recent = change(expired, { lastCalls: lastCalls.filter((call) => call.at + turn.limits.taskTtl > now) });
  return setTasks(recent, tasksExpireAt <= now ? [] : tasks);
}

export function onInput(start: Turn): Transition {
  const { input, admitted } = start;
  if (admitted.verdict === 'bound_changed') {
    return reply(start, { kind: 'error', stopReason: 'bound_value', parts: [phrase('boundChanged')] });
  }
  const turn = input.name === 'message' ? takeMessage(start, input.payload) : start;
  if (admitted.verdict === 'blocked') return stop(turn, 'input_guardrail');
  if (admitted.verdict === 'cancelled') return stop(turn, 'cancelled');
  if (admitted.verdict === 'lost') return stop(turn, 'error');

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
      return [removeWaits(touched, [wait]), { type: 'execute', calls: [wait] }];
    }
    case 'notify':
      return announce(turn, [{ say: 'text' }]);
    case 'handover':
      return announce(change(turn, { withHuman: input.payload.to === 'human' }), []);
    case 'cancel':
      if (tasks.length + waits.length > 0) return stop(turn, 'cancelled');
      return reply(dropAll(turn), { kind: 'cancelled', stopReason: 'cancelled', parts: [] });
    case 'settle': {
      const { callId, status } = input.payload;
      const settled = change(turn, { unsettled: unsettled.filter((id) => id !== callId) });
      const phrase = status === 'ok' ? 'settledOk' : 'settledFailed';
      return announce(settled, admitted.settled ? [{ say: 'call', phrase, call: admitted.settled }] : []);
    }
    case 'expire':
      return announce(turn, []);
  }
}

const announce = (turn: Turn, parts: Part[]) => reply(turn, { kind: 'answer', stopReason: 'completed', parts });

export const handToHuman = (turn: Turn) =>
  reply(change(turn, { withHuman: true }), { kind: 'pending', stopReason: 'handover', parts: [phrase('human')] });

/** What a message brings besides its text. It also shows that the user is not idle. */
export function takeMessage(turn: Turn, { userId, context, timeZone, replyTo }: Message): Turn {
  const known = turn.conversation;
  const expiresAt = turn.admitted.at + turn.limits.taskTtl;
  return change(turn, {
    owner: known.owner ?? userId,
    context: { ...known.context, ...context },
    timeZone: timeZone ?? known.timeZone,
    replyTo: replyTo ? { channel: replyTo.channel, address: replyTo.address } : known.replyTo,
    language: turn.admitted.language ?? known.language,
    tasksExpireAt: expiresAt,
    waits: known.waits.map((wait) => (wait.waitingFor === 'user' ? { ...wait, expiresAt } : wait)),
  });
}

function onDecision(turn: Turn, wait: Wait, { decision, args, reason, remember }: Decision): Transition {
  if (decision === 'deny') {
    // A reason is something for the model to act on. A bare no needs only an acknowledgement.
    if (reason && !turn.conversation.withHuman) return propose(closeWaits(turn, [wait], 'denied'));
    return conclude(closeWaits(turn, [wait], 'denied', 'denied'), []);
  }
  const { tool, fingerprint } = wait;
  const others = turn.conversation.remembered.filter((entry) => entry.tool !== tool);
  const next =
    remember && fingerprint && wait.waitingFor === 'user'
      ? change(turn, { remembered: [...others, { tool, fingerprint }].slice(-MAX_REMEMBERED) })
      : turn;
  // Edited arguments come back as a proposal, and pass the gate like any other.
  return args ? propose(next) : approve(next, [wait]);
}

export function approve(turn: Turn, waits: Wait[]): Transition {
  const [next, calls] = release({ ...removeWaits(turn, waits), touchedWaits: true, digressed: true }, waits);
  return calls.length > 0 ? [next, { type: 'execute', calls }] : conclude(next, []);
}
