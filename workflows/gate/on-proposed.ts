// What becomes of a proposal as a whole: a plain answer, a change of mind, calls, or the turn's last word.
import { canonical } from '../../protocol/canonical.js';
import type { Part, Phrase } from '../../protocol/draft.js';
import { MODEL, type Proposed } from '../../protocol/steps.js';
import { conclude, phrase, propose, reply } from './conclude.js';
import { judgeCalls } from './judge-calls.js';
import { approve, handToHuman } from './on-admitted.js';
import { afterCalls, noteSpeed } from './on-executed.js';
import { setTasks } from './tasks.js';
import type { Transition, Turn } from './turn.js';
import { closeWaits, followsConfirmation, forUser, shownWaits } from './waits.js';

const LOOP_AT = 3;

export function onProposed(before: Turn, proposed: Proposed): Transition {
  const { calls = [], broken = [], drop = [], slow } = proposed;
  const timed = slow === undefined ? before : noteSpeed(before, MODEL, slow);
  const stepped = { ...timed, step: before.step + 1, needsModel: broken.length > 0 };

  const answered = proposed.answer && onPlainAnswer(stepped, proposed);
  if (answered) return answered;
  if (proposed.handover) return handToHuman(stepped);

  const turn = dropTools(stepped, drop);
  if (turn.limit || calls.length + broken.length === 0) {
    return drop.length > 0 ? concludeDropped(turn) : onLastWord(turn, proposed);
  }

  const keys = [...calls.map(({ tool, args }) => canonical([tool, args])), ...broken];
  const looping = keys.some((key) => turn.proposed.filter((earlier) => earlier === key).length + 1 >= LOOP_AT);
  if (looping) return propose({ ...turn, limit: 'loop' });

  const [judged, runnable] = judgeCalls({ ...turn, proposed: [...turn.proposed, ...new Set(keys)] }, calls);
  if (runnable.length > 0) return [judged, { type: 'execute', calls: runnable }];
  if (judged.needsModel) return afterCalls(judged);
  return conclude(judged, judged.owesResults ? [{ say: 'outcomes' }] : []);
}

/** Gives nothing if the yes or no is better read as a parameter's value. */
function onPlainAnswer(turn: Turn, { answer, calls }: Proposed): Transition | undefined {
  const { conversation } = turn;
  const deny = (waits = forUser(conversation)) => ({
    ...closeWaits(turn, waits, 'denied', 'denied'),
    touchedWaits: true,
  });
  if (answer === 'drop') {
    return conversation.tasks.length > 0 ? concludeDropped(setTasks(deny(), [])) : conclude(deny(), []);
  }
  if (conversation.awaitingContinuation) {
    if (answer === 'no') return concludeDropped(setTasks(turn, []));
    return conclude({ ...turn, touchedTasks: true, progress: true }, []);
  }
  const shown = shownWaits(conversation);
  if (shown.length > 0 && answer === 'no') return conclude({ ...deny(shown), digressed: true }, []);
  if (shown.length > 0 && followsConfirmation(turn)) return approve(turn, shown);
  if (shown.length === 0 && calls?.length) return undefined;
  // Early or stale: show it again.
  return conclude({ ...turn, touchedWaits: true, digressed: true }, []);
}

function dropTools(turn: Turn, tools: string[]): Turn {
  if (tools.length === 0) return turn;
  const { tasks, waits } = turn.conversation;
  const called = ({ tool }: { tool: string }) => tools.includes(tool);
  const left = tasks.filter((task) => !called(task));
  return { ...setTasks(closeWaits(turn, waits.filter(called), 'denied'), left), touchedTasks: true, progress: true };
}

const concludeDropped = (turn: Turn) => conclude(turn, [phrase('dropped')], { kind: 'fallback' });

/** A proposal with no calls. */
function onLastWord(turn: Turn, { ending, stopReason, wordless }: Proposed): Transition {
  const textOr = (standard: Phrase): Part[] => [wordless ? phrase(standard) : { say: 'text' }];
  switch (ending) {
    case undefined:
      return conclude(turn, [{ say: 'text' }], { stopReason: stopReason ?? turn.limit });
    case 'fallback':
      return conclude(turn, textOr('noTool'), { kind: ending, stopReason });
    case 'outcomes':
      return conclude(turn, turn.ran.length + turn.closed.length > 0 ? [{ say: 'outcomes' }] : [], { stopReason });
    case 'blocked':
      return reply(turn, { kind: ending, stopReason: stopReason ?? ending, parts: textOr('blockedOutput') });
    case 'error': {
      const parts = textOr(stopReason === 'budget' ? 'budget' : 'error');
      return reply(turn, { kind: ending, stopReason: stopReason ?? ending, parts });
    }
  }
}
