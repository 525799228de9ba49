// What becomes of each proposed call: it asks, waits, goes or is refused.
import type { Call, Party } from '../../protocol/call.js';
import { forUser, MAX_QUERY_CHARS } from '../../protocol/conversation.js';
import type { ProposedCall } from '../../protocol/steps.js';
import { setTasks } from './tasks.js';
import { change, messageOf, type Turn } from './turn.js';
import {
  addWait,
  closeCall,
  closeCalls,
  hasRoom,
  isSame,
  noteCall,
  removeWaits,
  supersede,
  whyNoWait,
  withdrawQueued,
} from './waits.js';

type Verdict =
  | { kind: 'ask'; missing: string[] }
  | { kind: 'wait'; waitingFor: Party }
  | { kind: 'waits_already' }
  | { kind: 'bad_edit'; parameters: string[] }
  | { kind: 'refuse'; end: NonNullable<ProposedCall['refused']> }
  | { kind: 'call' };

/** Gives the turn with its tasks and waits brought up to date, and the calls that are cleared to go after the `approved` ones. */
export function judgeCalls(start: Turn, proposed: ProposedCall[], approved: Call[]): [Turn, Call[]] {
  let turn = start;
  const cleared: Call[] = [];
  for (const proposal of proposed.map((call) => inPlace(start, call))) {
    const failedBefore = turn.closed
      .slice(start.closed.length)
      .some(({ effect, fault }) => effect === 'write' && fault);
    const verdict = verdictOn(turn, proposal, { approved, cleared, failedBefore });
    turn = updateWaits(updateTasks(turn, proposal, verdict), proposal, verdict);
    if (verdict.kind === 'call') cleared.push(callOf(proposal));
  }

  const room = turn.limits.maxCalls - turn.ran.length;
  const next = closeCalls(recount(start, turn, proposed), cleared.slice(room), { status: 'skipped' });
  // The model gets one chance for each tool to mend its own slips, before the user is asked.
  const slips = proposed.filter(({ slip, tool }) => slip && !start.mended.includes(tool)).map(({ tool }) => tool);
  const reads = cleared.some(({ effect, builtin }) => effect === 'read' && !builtin);
  return [
    {
      ...noteOpening(start, next),
      mended: [...start.mended, ...slips],
      needsModel: next.needsModel || slips.length > 0,
      owesResults: start.owesResults || (reads && cleared.length < proposed.length),
    },
    cleared.slice(0, room),
  ];
}

function callOf(proposal: ProposedCall): Call {
  const {
    continues,
    repeats,
    missing,
    invalid,
    ungrounded,
    offer,
    hints,
    progress,
    slip,
    waitingFor,
    refused,
    ...call
  } = proposal;
  return call;
}

const continued = <Open extends { callId: string }>(open: Open[], { continues }: ProposedCall) =>
  open.find(({ callId }) => callId === continues);

/** A call that replaces a queued write keeps its place behind the running call. */
function inPlace({ conversation: { waits } }: Turn, call: ProposedCall): ProposedCall {
  const follows = waits.find(({ next = [] }) => continued(next, call))?.callId ?? continued(waits, call)?.follows;
  return follows ? { ...call, follows } : call;
}

function verdictOn(
  turn: Turn,
  call: ProposedCall,
  step: { approved: Call[]; cleared: Call[]; failedBefore: boolean },
): Verdict {
  const { waits } = turn.conversation;
  if (call.refused) return { kind: 'refuse', end: call.refused };
  if (call.repeats) return { kind: 'waits_already' };
  const wait = continued(waits, call);
  const missing = call.missing ?? call.invalid;
  if (missing) {
    // Only a decision's edit keeps the id of the call that it changes.
    if (wait?.callId === call.callId && wait.waitingFor === 'approver') {
      return { kind: 'bad_edit', parameters: [...new Set([...missing, ...(call.invalid ?? [])])] };
    }
    return hasRoom(turn, [call])
      ? { kind: 'ask', missing }
      : { kind: 'refuse', end: { status: 'denied', fault: 'too_large' } };
  }
  const others = [
    ...waits.filter((other) => other !== wait).flatMap((other) => [other, ...(other.next ?? [])]),
    ...step.approved,
  ];
  if (others.some((other) => isSame(other, call))) return { kind: 'waits_already' };
  // A call that needs an answer which nobody can give is denied for that, whatever came before it.
  if (call.effect === 'write' && step.failedBefore && !(call.waitingFor && whyNoWait(turn, [call])))
    return { kind: 'refuse', end: { status: 'skipped', fault: 'earlier' } };
  if (call.waitingFor) return { kind: 'wait', waitingFor: call.waitingFor };
  const end = call.client && whyNoWait(turn, [...step.cleared.filter(({ client }) => client), call]);
  return end ? { kind: 'refuse', end } : { kind: 'call' };
}

function updateTasks(before: Turn, call: ProposedCall, verdict: Verdict): Turn {
  const { tasks } = before.conversation;
  const task = continued(tasks, call);
  const turn = { ...before, progress: before.progress || call.progress === true };
  if (verdict.kind !== 'ask') {
    if (!task) return { ...turn, digressed: turn.digressed || !call.builtin };
    return change({ ...turn, touchedTasks: true }, { tasks: tasks.filter((other) => other !== task) });
  }
  const { callId, tool, args, invalid, ungrounded, offer, hints } = call;
  const open = { callId, tool, collectedParams: args, missing: verdict.missing, invalid, ungrounded, offer, hints };
  if (!task) return change({ ...turn, touchedTasks: true, progress: true }, { tasks: [...tasks, open] });
  return change({ ...turn, touchedTasks: true }, { tasks: tasks.map((other) => (other === task ? open : other)) });
}

function updateWaits(before: Turn, proposal: ProposedCall, verdict: Verdict): Turn {
  const wait = continued(before.conversation.waits, proposal);
  // An approver's slip of the finger must not cost the user their request.
  if (wait && verdict.kind === 'bad_edit') return noteCall(before, wait, 'badEdit', verdict.parameters);
  const isReplaced = ({ callId }: Call) => callId === proposal.continues && !proposal.repeats;
  let turn = withdrawQueued(before, isReplaced, { status: 'skipped' });
  if (wait && !proposal.repeats) {
    const goesOn = wait.callId === proposal.callId && verdict.kind !== 'ask' && verdict.kind !== 'waits_already';
    turn = goesOn ? removeWaits(turn, [wait]) : supersede(turn, wait);
  }
  switch (verdict.kind) {
    case 'wait':
      return addWait(
        { ...turn, proposedWaits: [...turn.proposedWaits, proposal.callId] },
        callOf(proposal),
        verdict.waitingFor,
      );
    case 'waits_already':
      return { ...turn, touchedWaits: true };
    case 'refuse':
      return { ...closeCall(turn, proposal, verdict.end), needsModel: true };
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
