// How a turn goes on or ends: another proposal, calls, or a draft of the reply.
import type { Call } from '../../protocol/conversation.js';
import type { Draft, Part, Phrase } from '../../protocol/draft.js';
import type { Stop } from '../../protocol/steps.js';
import { countTurn, setTasks } from './tasks.js';
import { change, type Transition, type Turn } from './turn.js';
import { closeWaits, forUser } from './waits.js';

const MAX_UNSETTLED = 50;

export const phrase = (phrase: Phrase): Part => ({ say: 'phrase', phrase });

export function propose(turn: Turn): Transition {
  const spent = turn.step >= turn.limits.maxSteps || turn.ran.length >= turn.limits.maxCalls;
  const limit = turn.limit ?? (spent ? 'max_steps' : undefined);
  return [
    { ...turn, limit },
    { type: 'propose', mustAnswer: limit !== undefined },
  ];
}

export function execute(turn: Turn, calls: Call[]): Transition {
  const writes = calls.some(({ effect }) => effect === 'write');
  const marked = calls.map((call): Call => (writes && call.effect === 'read' ? { ...call, racesWrite: true } : call));
  return [turn, { type: 'execute', calls: marked }];
}

/** Ends a turn of dialogue: `said`, then whatever the open tasks and waits call for. */
export function conclude(
  before: Turn,
  said: Part[],
  ending: Partial<Pick<Draft, 'kind' | 'stopReason'>> = {},
): Transition {
  const [turn, due] = countTurn(before);
  const { tasks, waits } = turn.conversation;
  const { kind = 'answer', stopReason = turn.limit ?? 'completed' } = ending;
  const othersWait = turn.touchedWaits && waits.some(({ waitingFor }) => waitingFor !== 'user');
  const parts: Part[] = othersWait ? [...said, { say: 'waiting' }] : said;

  // A confirmation stands alone, so that a "yes" can mean only one thing.
  const confirming = turn.touchedWaits || (turn.touchedTasks && tasks.length === 0);
  if (confirming && forUser(turn.conversation).length > 0) {
    return reply(turn, { kind: 'confirmation', stopReason, parts: [...parts, { say: 'confirmation' }] });
  }
  if (due === 'give_up') {
    return reply(setTasks(turn, []), { kind: 'fallback', stopReason, parts: [...parts, phrase('gaveUp')] });
  }
  if (due === 'ask') {
    const asking = change(turn, { askedToContinue: true });
    return reply(asking, { kind: 'question', stopReason, parts: [...parts, phrase('continue')] }, true);
  }
  if (tasks.length > 0 && (turn.touchedTasks || turn.touchedWaits)) {
    return reply(turn, { kind: 'question', stopReason, parts: [...parts, { say: 'question' }] });
  }
  const nothingToSay = parts.length + turn.notes.length + turn.ran.length + turn.closed.length === 0;
  if (nothingToSay) return reply(turn, { kind: 'fallback', stopReason, parts: [phrase('noTool')] });
  return reply(turn, { kind: othersWait ? 'pending' : kind, stopReason, parts });
}

/** Results that the turn has fetched are not lost with the tasks. */
export function concludeDropped(turn: Turn): Transition {
  if (turn.ran.some(({ builtin }) => !builtin)) return conclude(turn, [{ say: 'outcomes' }, phrase('dropped')]);
  return conclude(turn, [phrase('dropped')], { kind: 'fallback' });
}

export const handToHuman = (turn: Turn) =>
  reply(change(turn, { withHuman: true }), { kind: 'pending', stopReason: 'handover', parts: [phrase('human')] });

/** Ends a turn that could not finish. */
export function stop(turn: Turn, why: Stop): Transition {
  switch (why) {
    case 'cancelled':
      return reply(dropAll(turn), { kind: 'cancelled', stopReason: why, parts: [phrase('cancelled')] });
    case 'input_guardrail':
      return reply(turn, { kind: 'blocked', stopReason: why, parts: [phrase('blockedInput')] });
    case 'deadline':
    case 'error':
      return reply(turn, { kind: 'error', stopReason: why, parts: [phrase(why)] });
  }
}

const dropAll = (turn: Turn) => setTasks(closeWaits(turn, turn.conversation.waits, 'skipped'), []);

/** The one way out of a turn. Whatever else is said, the user learns what became of each write. */
export function reply(turn: Turn, draft: Omit<Draft, 'closed'>, awaitingContinuation = false): Transition {
  const writes = [...turn.ran, ...turn.closed].filter(({ effect }) => effect === 'write');
  const unknown = writes.filter(({ status }) => status === 'unknown').map(({ callId }) => callId);
  const sent = unknown.length > 0 || turn.ran.some(({ effect }) => effect === 'write');
  // Only an answer from the model covers writes, and never one that is unknown or that an earlier run sent.
  const modelCovers = draft.kind !== 'error' && draft.kind !== 'blocked' && unknown.length === 0 && !turn.admitted.sent;
  const told = draft.parts.some(({ say }) => say === 'outcomes' || (say === 'text' && modelCovers));
  const outcomes: Part[] = sent && !told ? [{ say: 'outcomes', only: 'writes' }] : [];
  const parts = [...turn.notes, ...outcomes, ...draft.parts];

  const { tasks, waits, originalQuery, unsettled } = turn.conversation;
  const ended = change(turn, {
    originalQuery: tasks.length + waits.length > 0 ? originalQuery : undefined,
    unsettled: [...new Set([...unsettled, ...unknown])].slice(-MAX_UNSETTLED),
    ...(parts.length > 0 && { awaitingContinuation }),
  });
  return [ended, { type: 'commit', draft: { ...draft, parts, closed: turn.closed } }];
}
