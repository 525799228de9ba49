import { canonical } from '../../protocol/canonical.js';
import type { Part, Phrase } from '../../protocol/draft.js';
import type { Proposed } from '../../protocol/steps.js';
import { conclude, concludeDropped, handToHuman, phrase, propose, reply } from './conclude.js';
import { approveRepeated, onPlainAnswer } from './consent.js';
import { afterCalls, dispatch } from './dispatch.js';
import { judgeCalls } from './judge-calls.js';
import { setTasks } from './tasks.js';
import type { Transition, Turn } from './turn.js';
import { closeWaits, withdrawQueued } from './waits.js';

const LOOP_AT = 3;

export function onProposed(before: Turn, proposed: Proposed): Transition {
  const { calls = [], broken = [], drop = [] } = proposed;
  const stepped = { ...before, step: before.step + 1, needsModel: broken.length > 0 };

  const answered = proposed.answer && onPlainAnswer(stepped, proposed);
  if (answered) return answered;
  if (proposed.handover) return handToHuman(stepped);

  const turn = dropTools(stepped, drop);
  if (turn.only === 'answer' || calls.length + broken.length === 0) {
    if (drop.length > 0) {
      const hasResults = turn.ran.some(({ effect, builtin, templated }) => effect === 'read' && !builtin && !templated);
      return hasResults && !turn.only ? propose(turn, 'answer') : concludeDropped(turn);
    }
    return turn.only === 'calls' ? conclude(turn, [{ say: 'outcomes' }]) : onLastWord(turn, proposed);
  }

  const keys = [...calls.map(({ tool, args }) => canonical([tool, args])), ...broken];
  const looping = keys.some((key) => turn.proposed.filter((earlier) => earlier === key).length + 1 >= LOOP_AT);
  if (looping) return propose({ ...turn, limit: 'loop' });

  const [agreed, approved] = approveRepeated({ ...turn, proposed: [...turn.proposed, ...new Set(keys)] }, proposed);
  const rest = calls.filter(({ callId }) => !approved.some((call) => call.callId === callId));
  const [judged, cleared] = judgeCalls(agreed, rest, approved);
  if (approved.length + cleared.length > 0) return dispatch(judged, [...approved, ...cleared]);
  return judged.needsModel ? afterCalls(judged) : onNothingToRun(judged, proposed);
}

function dropTools(turn: Turn, tools: string[]): Turn {
  if (tools.length === 0) return turn;
  const { tasks, waits } = turn.conversation;
  const isCalledOff = ({ tool }: { tool: string }) => tools.includes(tool);
  const dropped = waits.filter((wait) => isCalledOff(wait) && wait.waitingFor !== 'job');
  const left = tasks.filter((task) => !isCalledOff(task));
  const closed = withdrawQueued(closeWaits(turn, dropped, 'denied', 'withdrawn'), isCalledOff, { status: 'denied' });
  return { ...setTasks(closed, left), touchedTasks: true, progress: true };
}

/** Every call of the proposal asks or waits. Results that the turn fetched for another request still need words. */
function onNothingToRun(turn: Turn, { wordless, asks, offline }: Proposed): Transition {
  if (!turn.owesResults) return conclude(turn, [], { asks });
  if (offline || turn.ran.every(({ templated }) => templated)) return conclude(turn, [{ say: 'outcomes' }], { asks });
  return wordless ? propose(turn, 'answer') : conclude(turn, [{ say: 'text' }], { asks });
}

/** A proposal with no calls. */
function onLastWord(turn: Turn, { ending, stopReason, wordless, asks }: Proposed): Transition {
  const textOr = (standard: Phrase): Part[] => [wordless ? phrase(standard) : { say: 'text' }];
  switch (ending) {
    case undefined:
      return conclude(turn, [{ say: 'text' }], { stopReason: stopReason ?? turn.limit, asks });
    case 'question':
      return conclude(turn, [{ say: 'text' }], { kind: ending, asks: true });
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
