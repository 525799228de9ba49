// After calls have ended: what the conversation keeps of them, and who words the result.
import { conclude, propose } from './conclude.js';
import { onInput } from './on-input.js';
import { change, type RanCall, type Transition, type Turn } from './turn.js';
import { closeCall } from './waits.js';

const MAX_LAST_CALLS = 8;
const MAX_LAST_ARGS_CHARS = 2000;
const MAX_SLOW = 20;

export function onExecuted(before: Turn, calls: RanCall[]): Transition {
  const turn = calls.reduce(keep, before);
  return turn.recovering ? onInput({ ...turn, recovering: false }) : afterCalls(turn);
}

export function afterCalls(turn: Turn): Transition {
  const { waits, withHuman } = turn.conversation;
  // A model might claim that such a write was made, or that it was not.
  const delicate =
    turn.ran.some(({ effect, status }) => effect === 'write' && status !== 'ok' && status !== 'failed') ||
    turn.closed.some(({ fault }) => fault === 'unsettled');
  const templated = !turn.needsModel && turn.ran.every(({ templated }) => templated);
  if (delicate || templated || withHuman) return conclude(turn, [{ say: 'outcomes' }]);
  // The model goes on once it has all the results that it asked for.
  if (turn.touchedWaits && waits.some(({ waitingFor }) => waitingFor === 'client')) return conclude(turn, []);
  return propose(turn);
}

function keep(before: Turn, call: RanCall): Turn {
  const { tool, args, effect, status, cached, builtin, slow } = call;
  const ran = { ...before, ran: [...before.ran, call] };
  if (call.unrecorded) return builtin ? ran : closeCall(ran, call, { status, fault: 'unavailable' });
  const turn = cached ? ran : noteSpeed(ran, tool, slow === true);
  if (effect === 'write' || status !== 'ok' || builtin) return turn;
  const others = turn.conversation.lastCalls.filter((last) => last.tool !== tool);
  const latest = JSON.stringify(args).length <= MAX_LAST_ARGS_CHARS ? [{ tool, args, at: turn.admitted.at }] : [];
  return change(turn, { lastCalls: [...latest, ...others].slice(0, MAX_LAST_CALLS) });
}

export function noteSpeed(turn: Turn, name: string, slow: boolean): Turn {
  const others = turn.conversation.slow.filter((other) => other !== name);
  return change(turn, { slow: slow ? [...others, name].slice(-MAX_SLOW) : others });
}
