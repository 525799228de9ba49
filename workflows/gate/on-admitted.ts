// The start of a turn: what has lapsed since the last one, or was left half done.
import { onInput } from './on-input.js';
import { setTasks } from './tasks.js';
import { change, type Transition, type Turn } from './turn.js';
import { closeWaits, removeWaits } from './waits.js';

export function onAdmitted(start: Turn): Transition {
  const sent = start.conversation.waits.filter(({ callId }) => start.admitted.sent?.includes(callId));
  const turn = lapse(removeWaits(start, sent));
  if (sent.length === 0) return onInput(turn);
  // Running a call that the journal has already only reads its status.
  return [
    { ...turn, recovering: true },
    { type: 'execute', calls: sent },
  ];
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
