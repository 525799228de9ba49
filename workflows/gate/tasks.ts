// Open tasks: keeping them, and the count of turns that they have taken.
import type { Task } from '../../protocol/conversation.js';
import { change, type Turn } from './turn.js';

const MAX_TASKS = 10;
const ASK_FROM_TURN = 3;

/** With no task left, the count starts afresh. */
export function setTasks(turn: Turn, tasks: Task[]): Turn {
  if (tasks.length > 0) return change(turn, { tasks: tasks.slice(-MAX_TASKS) });
  return change(turn, {
    tasks,
    turnCount: 0,
    askedToContinue: false,
    awaitingContinuation: false,
    sidetracked: undefined,
  });
}

/** Counts a message's turn, and says what a user who makes no progress is due. A side turn is not counted. */
export function countTurn(turn: Turn, isAside: boolean): [Turn, 'carry_on' | 'ask' | 'give_up'] {
  const { tasks, turnCount, askedToContinue } = turn.conversation;
  if (tasks.length === 0) return [turn, 'carry_on'];
  if (turnCount === 0) return [change(turn, { turnCount: 1 }), 'carry_on'];
  if (turn.input.name !== 'message' || turn.digressed || isAside) return [turn, 'carry_on'];

  const count = turnCount + 1;
  const counted = change(turn, { turnCount: count });
  if (turn.progress) return [counted, 'carry_on'];
  if (!askedToContinue) return [counted, count >= ASK_FROM_TURN ? 'ask' : 'carry_on'];
  const maxTurns = turn.limits.maxTurns + (tasks.length > 1 ? 1 : 0);
  return [counted, count >= maxTurns ? 'give_up' : 'carry_on'];
}
