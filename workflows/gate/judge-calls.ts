// What becomes of each proposed call: ask, wait, call or refuse.
import type { FaultKind } from '../../protocol/call.js';
import { type Call, MAX_QUERY_CHARS } from '../../protocol/conversation.js';
import type { ProposedCall } from '../../protocol/steps.js';
import { setTasks } from './tasks.js';
import { change, messageOf, type Turn } from './turn.js';
import { addWait, closeCall, forUser, isSame, noteCall, release, removeWaits, supersede } from './waits.js';

type Verdict =
  | { kind: 'ask'; missing: string[] }
  | { kind: 'wait'; waitingFor: 'user' | 'approver' }
  | { kind: 'waits_already' }
  | { kind: 'bad_edit' }
  | { kind: 'refuse'; fault: FaultKind }
  | { kind: 'call' };

/** Gives the turn with its tasks and waits brought up to date, and the calls to run now. */
export function judgeCalls(start: Turn, proposed: ProposedCall[]): [Turn, Call[]] {
  let turn = start;
  const cleared: Call[] = [];
  for (const proposal of proposed) {
    const verdict = verdictOn(turn, proposal);
    turn = updateWaits(updateTasks(turn, proposal, verdict), proposal, verdict);
    if (verdict.kind === 'call') cleared.push(callOf(proposal));
  }

  const [released, calls] = release(recount(start, turn, proposed), cleared);
  const room = released.limits.maxCalls - released.ran.length;
  const next = calls.slice(room).reduce((each, call) => closeCall(each, call, { status: 'skipped' }), released);
  const mixed = calls.length > 0 && calls.length < proposed.length;
  return [{ ...noteOpening(start, next), owesResults: start.owesResults || mixed }, calls.slice(0, room)];
}

const callOf = ({ continues, missing, invalid, progress, confirm, fromResult, refused, ...call }: ProposedCall) => call;

const continued = <Open extends { callId: string }>(open: Open[], { continues }: ProposedCall) =>
  open.find(({ callId }) => callId === continues);

function verdictOn({ conversation }: Turn, call: ProposedCall): Verdict {
  if (call.refused) return { kind: 'refuse', fault: call.refused };
  const wait = continued(conversation.waits, call);
  // Only a decision's edit keeps the id of the call that it carries on.
  const edited = wait?.callId === call.callId ? wait : undefined;
  const missing = call.missing ?? call.invalid;
  if (missing) return edited?.waitingFor === 'approver' ? { kind: 'bad_edit' } : { kind: 'ask', missing };
  if (edited && edited.fingerprint === call.fingerprint) return { kind: 'call' };

  if (conversation.waits.some((each) => isSame(each, call))) return { kind: 'waits_already' };
  if (call.confirm === 'approver') return { kind: 'wait', waitingFor: 'approver' };
  const remembered = conversation.remembered.some(
    ({ tool, fingerprint }) => tool === call.tool && fingerprint === call.fingerprint,
  );
  const waived = call.confirm === undefined || remembered;
  return waived && !call.fromResult ? { kind: 'call' } : { kind: 'wait', waitingFor: 'user' };
}

function updateTasks(before: Turn, call: ProposedCall, verdict: Verdict): Turn {
  const { tasks } = before.conversation;
  const task = continued(tasks, call);
  const turn = { ...before, progress: before.progress || call.progress === true };
  if (verdict.kind !== 'ask') {
    if (!task) return { ...turn, digressed: turn.digressed || !call.builtin };
    return change({ ...turn, touchedTasks: true }, { tasks: tasks.filter((other) => other !== task) });
  }
  const { callId, tool, args, invalid } = call;
  const open = { callId, tool, collectedParams: args, missing: verdict.missing, invalid };
  if (!task) return change({ ...turn, touchedTasks: true, progress: true }, { tasks: [...tasks, open] });
  return change({ ...turn, touchedTasks: true }, { tasks: tasks.map((other) => (other === task ? open : other)) });
}

function updateWaits(before: Turn, proposal: ProposedCall, verdict: Verdict): Turn {
  const wait = continued(before.conversation.waits, proposal);
  // An approver's slip of the finger must not cost the user their request.
  if (wait && verdict.kind === 'bad_edit') return noteCall(before, wait, 'badEdit');
  let turn = before;
  if (wait && !(verdict.kind === 'waits_already' && isSame(wait, proposal))) {
    const goesOn = wait.callId === proposal.callId && verdict.kind !== 'ask' && verdict.kind !== 'waits_already';
    turn = goesOn ? removeWaits(turn, [wait]) : supersede(turn, wait);
  }
  switch (verdict.kind) {
    case 'wait':
      return addWait(turn, callOf(proposal), verdict.waitingFor);
    case 'waits_already':
      return { ...turn, touchedWaits: true };
    case 'refuse':
      return { ...closeCall(turn, proposal, { status: 'denied', fault: verdict.fault }), needsModel: true };
    default:
      return turn;
  }
}

/** Tasks that take the place of all the earlier ones start with a count of their own. */
function recount(before: Turn, after: Turn, proposed: ProposedCall[]): Turn {
  const { tasks } = after.conversation;
  const earlier = before.conversation.tasks;
  const carriedOn = proposed.filter((call) => continued(earlier, call)).map(({ callId }) => callId);
  const survives = tasks.some((task) => earlier.includes(task) || carriedOn.includes(task.callId));
  return setTasks(survives ? after : setTasks(after, []), tasks);
}

/** A message that opens work where none was open is the query that the final answer is written for. */
function noteOpening(before: Turn, after: Turn): Turn {
  const { tasks, originalQuery } = before.conversation;
  const text = after.admitted.text ?? messageOf(after)?.text.slice(0, MAX_QUERY_CHARS);
  const carriedOn = before.step > 1 || tasks.length + forUser(before.conversation).length > 0;
  const opened = after.touchedTasks || after.touchedWaits;
  return change(after, {
    originalQuery: opened && !carriedOn ? (text ?? originalQuery) : (originalQuery ?? text),
    tasksExpireAt: after.admitted.at + after.limits.taskTtl,
  });
}
