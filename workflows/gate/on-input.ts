// What each kind of input asks for.
import type { Part } from '../../protocol/draft.js';
import type { Message } from '../../protocol/signals.js';
import { conclude, handToHuman, phrase, propose, reply, stop } from './conclude.js';
import { onDecision } from './consent.js';
import { change, type Transition, type Turn } from './turn.js';
import { removeWaits } from './waits.js';

export function onInput(start: Turn): Transition {
  const { input, admitted } = start;
  if (admitted.verdict === 'failed') return stop(start, 'error');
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
      return announce(turn, input.payload.text.trim() ? [{ say: 'text' }] : []);
    case 'handover':
      return announce(change(turn, { withHuman: input.payload.to === 'human' }), []);
    case 'cancel':
      if (tasks.length + waits.length > 0) return stop(turn, 'cancelled');
      return reply(turn, { kind: 'cancelled', stopReason: 'cancelled', parts: [] });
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
