// What becomes of each proposed call: ask, wait, call or refuse.
import { type Call, MAX_QUERY_CHARS, type Wait } from '../../protocol/conversation.js';
import type { ProposedCall } from '../../protocol/steps.js';
import { setTasks } from './tasks.js';
import { change, messageOf, type Turn } from './turn.js';
import { addWait, closeCall, forUser, isSame, release, removeWaits, supersede } from './waits.js';

type Verdict =
  | { kind: 'ask'; missing: string[] }
  | { kind: 'wait'; waitingFor: 'user' | 'approver' }
  | { kind: 'waits_already' }
  | { kind: 'refuse' }
  | { kind: 'call' };

/** Gives the turn with its tasks and waits brought up to date, and the calls to run now. */
export function judgeCalls(start: Turn, proposed: ProposedCall[]): [Turn, Call[]] {
  let turn = start;
  let { tasks } = start.conversation;
  const cleared: Call[] = [];

  for (const proposal of proposed) {
    const { continues, missing, invalid, progress, confirm, fromResult, refused, ...call } = proposal;
    const task = tasks.find(({ callId }) => callId === continues);
    const wait = turn.conversation.waits.find(({ callId }) => callId === continues);
    const verdict = verdictOn(turn, proposal, wait);
    turn = {
      ...turn,
      touchedTasks: turn.touchedTasks || task !== undefined,
      progress: turn.progress || progress === true,
    };
    if (verdict.kind !== 'ask') tasks = tasks.filter((other) => other !== task);
    if (wait && verdict.kind !== 'waits_already') {
      // An edited call keeps its id.
      turn = wait.callId === call.callId && verdict.kind !== 'ask' ? removeWaits(turn, [wait]) : supersede(turn, wait);
    }
    if (!task && verdict.kind !== 'ask' && !call.builtin) turn = { ...turn, digressed: true };

    switch (verdict.kind) {
      case 'ask': {
        const open = {
          callId: call.callId,
          tool: call.tool,
          collectedParams: call.args,
          missing: verdict.missing,
          invalid,
        };
        tasks = task ? tasks.map((other) => (other === task ? open : other)) : [...tasks, open];
        turn = { ...turn, touchedTasks: true, progress: turn.progress || !task };
        break;
      }
      case 'wait':
        turn = addWait(turn, call, verdict.waitingFor);
        break;
      case 'waits_already':
        turn = { ...turn, touchedWaits: true };
        break;
      case 'refuse':
        turn = { ...closeCall(turn, call, { status: 'denied', fault: refused ?? 'refused' }), needsModel: true };
        break;
      case 'call':
        cleared.push(call);
    }
  }

  const [released, calls] = release(setTasks(turn, tasks), cleared);
  const room = released.limits.maxCalls - released.ran.length;
  const next = calls.slice(room).reduce((each, call) => closeCall(each, call, { status: 'skipped' }), released);
  const mixed = calls.length > 0 && calls.length < proposed.length;
  return [{ ...noteOpening(start, next), owesResults: start.owesResults || mixed }, calls.slice(0, room)];
}

function verdictOn(turn: Turn, call: ProposedCall, continued: Wait | undefined): Verdict {
  if (call.refused) return { kind: 'refuse' };
  const missing = call.missing ?? call.invalid;
  if (missing) return { kind: 'ask', missing };

  const { input, conversation } = turn;
  const edited =
    input.name === 'decision' && input.payload.decision === 'approve' && input.payload.callId === call.callId;
  if (edited && continued?.fingerprint === call.fingerprint) return { kind: 'call' };

  if (conversation.waits.some((wait) => isSame(wait, call))) return { kind: 'waits_already' };
  if (call.effect === 'read') return { kind: 'call' };
  if (call.confirm === 'approver') return { kind: 'wait', waitingFor: 'approver' };

  const remembered = conversation.remembered.some(
    ({ tool, fingerprint }) => tool === call.tool && fingerprint === call.fingerprint,
  );
  const waived = call.confirm === undefined || remembered;
  return waived && !call.fromResult ? { kind: 'call' } : { kind: 'wait', waitingFor: 'user' };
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
