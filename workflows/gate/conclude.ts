// How a turn goes on or ends: another proposal, or a draft of the reply.
import { isRunning } from '../../protocol/call.js';
import { forUser } from '../../protocol/conversation.js';
import type { ClosedCall, Draft, Part, Phrase } from '../../protocol/draft.js';
import type { ProposeRequest, Stop } from '../../protocol/steps.js';
import { countTurn, setTasks } from './tasks.js';
import { bytesOf, change, messageOf, type RanCall, type Transition, type Turn } from './turn.js';
import { closeCalls, closeWaits, isSame } from './waits.js';

const MAX_UNSETTLED = 50;
/** Calls that ended without running travel with each later step of their turn, in a payload of at most 2 MiB. */
const MAX_CLOSED_BYTES = 256 * 1024;

type Ending = Partial<Pick<Draft, 'kind' | 'stopReason'>> & {
  /** The model's text asks a question. */
  asks?: true;
};

export const phrase = (phrase: Phrase): Part => ({ say: 'phrase', phrase });

export function propose(turn: Turn, wanted?: ProposeRequest['only']): Transition {
  const { step, ran, closed, limits } = turn;
  const spent = step >= limits.maxSteps || ran.length >= limits.maxCalls || bytesOf(closed) > MAX_CLOSED_BYTES;
  if (spent && wanted === 'calls') return conclude(turn, [{ say: 'outcomes' }]);
  const limit = turn.limit ?? (spent ? 'max_steps' : undefined);
  const only = limit ? 'answer' : wanted;
  return [
    { ...turn, limit, only },
    { type: 'propose', only },
  ];
}

/** Ends a turn of dialogue: `said`, then whatever the open tasks and waits call for. */
export function conclude(before: Turn, said: Part[], ending: Ending = {}): Transition {
  const isSpoken = said.some(({ say }) => say === 'text');
  const isAside = before.input.name === 'message' && !before.touchedTasks && (isSpoken || before.digressed);
  const [turn, due] = countTurn(before, isAside);
  const { tasks, waits, sidetracked } = turn.conversation;
  const { kind = 'answer', stopReason = turn.limit ?? 'completed', asks } = ending;
  const othersWait = turn.touchedWaits && waits.some(({ waitingFor }) => waitingFor !== 'user');
  const parts: Part[] = othersWait ? [...said, { say: 'waiting' }] : said;
  // A program reads the answer to such a message, and wants nothing after it.
  const mayAdd = !messageOf(turn)?.headless && !messageOf(turn)?.outputSchema;
  const asksForValues = tasks.length > 0 && turn.touchedTasks;

  // A confirmation stands alone, so that a "yes" can mean only one thing.
  const toConfirm = forUser(turn.conversation);
  if (toConfirm.length > 0 && (turn.touchedWaits || (mayAdd && !asksForValues))) {
    const isNew = toConfirm.some(({ callId }) => turn.newWaits.includes(callId));
    const again = !isNew && turn.input.name === 'message' ? true : undefined;
    const intro: Part[] = isNew || !isSpoken ? [{ say: 'intro' }] : [];
    const sideQuestion = isNew && !isSpoken ? undefined : asks;
    return reply(
      turn,
      { kind: 'confirmation', stopReason, parts: [...parts, ...intro, { say: 'confirmation', again }] },
      { sideQuestion },
    );
  }
  if (due === 'give_up') {
    return reply(setTasks(turn, []), { kind: 'fallback', stopReason, parts: [...parts, phrase('gaveUp')] });
  }
  if (due === 'ask') {
    const asking = change(turn, { askedToContinue: true });
    return reply(
      asking,
      { kind: 'question', stopReason, parts: [...parts, phrase('continue')] },
      { awaitingContinuation: true },
    );
  }
  if (asksForValues || (tasks.length > 0 && turn.touchedWaits)) {
    const asked = isSpoken && turn.mended.length > 0 ? asks : undefined;
    const working = change(turn, { sidetracked: undefined });
    return reply(working, { kind: 'question', stopReason, parts: [...parts, { say: 'question', asked }] });
  }
  const nothingToSay = parts.length + turn.notes.length + turn.ran.length + turn.closed.length === 0;
  if (nothingToSay) return reply(turn, { kind: 'fallback', stopReason, parts: [phrase('noTool')] });
  // The open question is repeated after one side turn. After more, the user has moved on.
  const reminder: Part[] = isAside && tasks.length > 0 && !sidetracked && mayAdd && !asks ? [{ say: 'question' }] : [];
  const ended = isAside && tasks.length > 0 ? change(turn, { sidetracked: true }) : turn;
  return reply(ended, { kind: othersWait ? 'pending' : kind, stopReason, parts: [...parts, ...reminder] });
}

/** Results that the turn has fetched are not lost with the tasks. */
export function concludeDropped(turn: Turn): Transition {
  if (turn.ran.some(({ builtin }) => !builtin)) return conclude(turn, [{ say: 'outcomes' }, phrase('dropped')]);
  return conclude(turn, [phrase('dropped')], { kind: 'fallback' });
}

/** Errand says once that a person is in charge, and then keeps quiet. */
export function handToHuman(turn: Turn): Transition {
  const parts = turn.conversation.toldOfHuman ? [] : [phrase('human')];
  return reply(change(turn, { withHuman: true, toldOfHuman: true }), {
    kind: 'pending',
    stopReason: 'handover',
    parts,
  });
}

/** Ends a turn that could not finish. */
export function stop(turn: Turn, why: Stop): Transition {
  switch (why) {
    case 'cancelled':
    case 'stopped': {
      const left = why === 'cancelled' ? dropAll(turn) : undo(turn);
      return reply(left, { kind: 'cancelled', stopReason: 'cancelled', parts: cancelParts(left) });
    }
    case 'input_guardrail':
      return reply(turn, { kind: 'blocked', stopReason: why, parts: [phrase('blockedInput')] });
    case 'deadline':
    case 'error':
      return reply(turn, { kind: 'error', stopReason: why, parts: [phrase(why)] });
  }
}

/** No cancel stops a job, so the reply says which go on. Of a turn that began one, "cancelled" would be untrue. */
function cancelParts({ conversation, newWaits }: Turn): Part[] {
  const jobs = conversation.waits.filter(({ waitingFor }) => waitingFor === 'job');
  if (jobs.some(({ callId }) => newWaits.includes(callId))) return [{ say: 'waiting' }];
  return jobs.length > 0 ? [phrase('cancelled'), { say: 'waiting' }] : [phrase('cancelled')];
}

/** A job runs on whatever is said here, so its end is still awaited. */
function dropAll(turn: Turn): Turn {
  const { waits } = turn.conversation;
  const jobs = waits.filter(({ waitingFor }) => waitingFor === 'job');
  const closed = closeWaits(
    turn,
    waits.filter((wait) => !jobs.includes(wait)),
    'skipped',
  );
  const emptied = closeCalls(
    closed,
    jobs.flatMap(({ next }) => next ?? []),
    { status: 'skipped' },
  );
  return setTasks(change(emptied, { waits: jobs.map((job) => ({ ...job, next: undefined })) }), []);
}

/** Puts back the tasks and waits that were open before the turn, as far as it has not carried them out. */
function undo(turn: Turn): Turn {
  const { conversation, proposedWaits, replaced, ran } = turn;
  const isReplaced = (callId: string) => replaced.some((wait) => wait.callId === callId);
  const proposed = conversation.waits.filter((wait) => proposedWaits.includes(wait.callId) && !isRunning(wait));
  const closed = closeWaits(turn, proposed, 'skipped');
  const restored = {
    ...change(closed, { waits: [...closed.conversation.waits, ...replaced] }),
    closed: closed.closed.filter(({ callId }) => !isReplaced(callId)),
    notes: closed.notes.filter((note) => note.say !== 'call' || !isReplaced(note.call.callId)),
  };
  return setTasks(
    restored,
    turn.earlierTasks.filter(({ tool }) => !ran.some((call) => call.tool === tool)),
  );
}

/** The one way out of a turn. `asked` is what the reply leaves for the next message to answer. */
export function reply(
  before: Turn,
  draft: Pick<Draft, 'kind' | 'stopReason' | 'parts'>,
  asked: { awaitingContinuation?: true; sideQuestion?: true } = {},
): Transition {
  const turn = closeCalls({ ...before, queue: [] }, before.queue, { status: 'skipped', fault: 'earlier' });
  const parts = withWrites(turn, draft);
  const { tasks, waits, originalQuery, unsettled } = turn.conversation;
  const unknown = [...turn.ran, ...turn.closed]
    .filter(({ status }) => status === 'unknown')
    .map(({ callId }) => callId);
  const ended = change(turn, {
    originalQuery: tasks.length + waits.length > 0 ? originalQuery : undefined,
    unsettled: [...new Set([...unsettled, ...unknown])].slice(-MAX_UNSETTLED),
    ...(parts.length > 0 && {
      awaitingContinuation: asked.awaitingContinuation ?? false,
      sideQuestion: asked.sideQuestion,
    }),
  });
  return [ended, { type: 'commit', draft: { ...draft, parts, closed: turn.closed, newWaits: turn.newWaits } }];
}

/**
 * Whatever else is said, the user learns what became of each write. The model's text can stand for a success that has no
 * template. Any other outcome is in Errand's words, and comes after that text, so that the model never has the last word.
 */
function withWrites(turn: Turn, { kind, parts }: Pick<Draft, 'kind' | 'parts'>): Part[] {
  const { ran, closed, notes, input } = turn;
  if (parts.some(({ say }) => say === 'outcomes')) return [...notes, ...parts];
  const line = (calls: { callId: string }[]): Part[] =>
    calls.length > 0 ? [{ say: 'outcomes', callIds: calls.map(({ callId }) => callId) }] : [];
  const spoken = parts.filter(({ say }) => say === 'text' || say === 'intro');
  const isSpoken = spoken.some(({ say }) => say === 'text');
  const covers = isSpoken && kind !== 'error' && kind !== 'blocked';
  const edited = input.name === 'decision' && input.payload.args ? input.payload.callId : undefined;

  const writes = ran.filter(({ effect }) => effect === 'write');
  const done = writes.filter(({ status, httpStatus }) => status === 'ok' && httpStatus !== 202);
  const succeeded = done.filter(({ callId, templated }) => templated || !covers || callId === edited);
  // After a write that went out, "cancelled" would read as its undoing. Without one, it needs no line for each wait.
  const wentOut = writes.some(({ status }) => status === 'ok' || status === 'unknown');
  const isPlainCancel = kind === 'cancelled' && !wentOut;
  const others = [
    ...writes.filter((write) => !done.includes(write)),
    ...closed.filter(
      ({ effect, status, fault, superseded }) =>
        effect === 'write' && !superseded && (!isPlainCancel || fault || status === 'unknown'),
    ),
  ].filter((call) => !isOvercome(turn, call));

  const rest = (kind === 'cancelled' && wentOut ? parts.filter(({ say }) => say === 'waiting') : parts)
    .filter((part) => !spoken.includes(part))
    .map((part): Part => (part.say === 'question' && others.length > 0 ? { ...part, own: true } : part));
  return isSpoken || (spoken.length > 0 && others.length > 0)
    ? [...line(succeeded), ...spoken, ...notes, ...line(others), ...rest]
    : [...notes, ...line([...succeeded, ...others]), ...spoken, ...rest];
}

/** Whether the same call has since succeeded in this turn or, if it was never sent, been let through to wait. */
function isOvercome({ ran, newWaits, conversation }: Turn, call: RanCall | ClosedCall): boolean {
  if (call.status === 'ok' || call.status === 'unknown') return false;
  if (ran.some((later) => later.status === 'ok' && isSame(later, call))) return true;
  const wasRefused =
    call.status !== 'failed' && (call.rule !== undefined || ('fault' in call && call.fault === 'earlier'));
  return wasRefused && conversation.waits.some((wait) => newWaits.includes(wait.callId) && isSame(wait, call));
}
