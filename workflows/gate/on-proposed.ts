// What becomes of a proposal as a whole: a plain answer, a change of mind, calls, or the turn's last word.
import { canonical } from '../../protocol/canonical.js';
import type { Part, Phrase } from '../../protocol/draft.js';
import { MODEL, type Proposed } from '../../protocol/steps.js';
import { conclude, concludeDropped, execute, handToHuman, phrase, propose, reply } from './conclude.js';
import { onPlainAnswer } from './consent.js';
import { judgeCalls } from './judge-calls.js';
import { afterCalls, noteSpeed } from './on-executed.js';
import { setTasks } from './tasks.js';
import type { Transition, Turn } from './turn.js';
import { closeWaits } from './waits.js';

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
  if (runnable.length > 0) return execute(judged, runnable);
  if (judged.needsModel) return afterCalls(judged);
  return conclude(judged, judged.owesResults ? [{ say: 'outcomes' }] : []);
}

function dropTools(turn: Turn, tools: string[]): Turn {
  if (tools.length === 0) return turn;
  const { tasks, waits } = turn.conversation;
  const called = ({ tool }: { tool: string }) => tools.includes(tool);
  const left = tasks.filter((task) => !called(task));
  return { ...setTasks(closeWaits(turn, waits.filter(called), 'denied'), left), touchedTasks: true, progress: true };
}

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
