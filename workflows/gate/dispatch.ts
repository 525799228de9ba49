// The order in which cleared calls go, and what the conversation keeps of each.
import { argsAsProposed, type Call, isRunning } from '../../protocol/call.js';
import { canonical } from '../../protocol/canonical.js';
import type { Pended } from '../../protocol/steps.js';
import { conclude, propose, reply } from './conclude.js';
import { change, type Event, type RanCall, type Transition, type Turn } from './turn.js';
import { addWait, closeCall, closeCalls, noteCall, voidConsent } from './waits.js';

const MAX_LAST_CALLS = 8;
const MAX_LAST_ARGS_CHARS = 2000;

type Results = Extract<Event, { type: 'executed' }>['results'];

/** Reads go side by side. Writes go one at a time, in order, as do calls that set the context that the next one sees. */
export function dispatch(turn: Turn, calls: Call[]): Transition {
  const isSerial = ({ effect, sets }: Call) => effect === 'write' || sets;
  const ahead = turn.conversation.waits.find(({ callId }) => callId === calls.find(isSerial)?.follows);
  if (ahead) {
    const behind = calls.filter(({ effect }) => effect === 'write');
    const waits = turn.conversation.waits.map((wait) =>
      wait === ahead ? { ...wait, next: [...(wait.next ?? []), ...behind] } : wait,
    );
    const queued = behind.reduce((next, call) => noteCall(next, call, 'queued'), change(turn, { waits }));
    const rest = calls.filter((call) => !behind.includes(call));
    const held = { ...queued, queue: [], touchedWaits: true };
    return rest.length > 0 ? dispatch(held, rest) : conclude(held, []);
  }
  const [first, ...queue] = calls.filter(isSerial);
  const writes = calls.some(({ effect }) => effect === 'write');
  const reads = calls
    .filter((call) => !isSerial(call))
    .map((call): Call => (writes ? { ...call, racesWrite: true } : call));
  return [
    { ...turn, queue },
    { type: 'execute', calls: first ? [...reads, first] : reads },
  ];
}

/** Dispatches what is queued if it may go, and calls `then` once nothing is. */
export function onExecuted(before: Turn, results: Results, then: (turn: Turn) => Transition): Transition {
  const turn = results.reduce(
    (next, { call, result }) =>
      'status' in result ? keepEnded(next, { ...call, ...result }) : keepPending(next, call, result),
    before,
  );
  return turn.queue.length > 0 ? dispatch(turn, turn.queue) : then(turn);
}

const skipQueue = (turn: Turn) =>
  closeCalls({ ...turn, queue: [] }, turn.queue, { status: 'skipped', fault: 'earlier' });

function keepEnded(before: Turn, call: RanCall): Turn {
  const { tool, effect, status, builtin, context } = call;
  const args = argsAsProposed(call);
  let turn = { ...before, ran: [...before.ran, call] };
  if (call.unrecorded && !builtin)
    turn = closeCall(turn, call, status === 'skipped' ? { status } : { status, fault: 'unavailable' });
  if (status !== 'ok') return effect === 'write' ? skipQueue(turn) : turn;
  if (context) turn = pin(turn, context);
  if (effect === 'write' || builtin) return turn;
  const others = turn.conversation.lastCalls.filter((last) => last.tool !== tool);
  const latest = JSON.stringify(args).length <= MAX_LAST_ARGS_CHARS ? [{ tool, args, at: turn.admitted.at }] : [];
  return change(turn, { lastCalls: [...latest, ...others].slice(0, MAX_LAST_CALLS) });
}

function pin(turn: Turn, values: Record<string, unknown>): Turn {
  const { context: known, pinned = [] } = turn.conversation;
  const context = { ...known, ...values };
  const next = change(turn, { context, pinned: [...new Set([...pinned, ...Object.keys(values)])] });
  return canonical(context) === canonical(known) ? next : voidConsent(next);
}

/** No write passes one that has not ended: the queue waits behind it, or goes back to whoever must agree. */
function keepPending(before: Turn, earlier: Call, { waitingFor, changes }: Pended): Turn {
  // A call that must be agreed to again comes with all its terms, and none of the old ones may stay.
  const { fingerprint, summary, reading, agreed, needsApprover, ...bare } = earlier;
  const call: Call = { ...(waitingFor === 'user' || waitingFor === 'approver' ? bare : earlier), ...changes };
  const isRenewed = call.callId !== earlier.callId;
  const closed = isRenewed ? closeCall(before, earlier, { status: 'skipped', superseded: true }) : before;
  const noted = isRenewed ? noteCall(closed, earlier, 'changed') : closed;
  if (call.effect === 'read') return addWait(noted, call, waitingFor);

  const { queue } = noted;
  const turn = { ...noted, queue: [] };
  switch (waitingFor) {
    case 'client':
    case 'job': {
      const running = addWait(turn, { ...call, next: queue.length > 0 ? queue : undefined }, waitingFor);
      // The user was told of the queue when the call began to run.
      return isRunning(earlier) ? running : queue.reduce((next, each) => noteCall(next, each, 'queued'), running);
    }
    case 'user':
      return [call, ...queue].reduce<Turn>((next, each) => addWait(next, { ...each, agreed: undefined }, 'user'), turn);
    case 'approver': {
      // An approver decides each call apart, so none can be held behind another.
      const waiting = [call, ...queue.filter(({ needsApprover }) => needsApprover)];
      const added = waiting.reduce<Turn>((next, each) => addWait(next, each, 'approver'), turn);
      return skipQueue({ ...added, queue: queue.filter(({ needsApprover }) => !needsApprover) });
    }
  }
}

/** All calls of a step have ended or wait: who words the result, and whether the model goes on. */
export function afterCalls(turn: Turn): Transition {
  const { ran, closed, needsModel, conversation } = turn;
  if (conversation.waits.some(({ held, callId }) => held && turn.newWaits.includes(callId))) {
    return reply({ ...turn, newWaits: [] }, { kind: 'pending', stopReason: 'handover', parts: [] });
  }
  // A model might claim that such a write was made, or that it was not.
  const delicate =
    ran.some(({ effect, status }) => effect === 'write' && status !== 'ok' && status !== 'failed') ||
    closed.some(({ fault }) => fault === 'unsettled');
  if (delicate || conversation.withHuman) return conclude(turn, [{ say: 'outcomes' }]);
  // The model goes on once it has all the results that it asked for.
  if (turn.touchedWaits && conversation.waits.some(({ waitingFor }) => waitingFor === 'client'))
    return conclude(turn, []);
  if (needsModel || !ran.every(({ templated }) => templated)) return propose(turn);
  // Templates are the whole answer, but the user may have asked for another write after this one.
  return ran.at(-1)?.effect === 'write' ? propose(turn, 'calls') : conclude(turn, [{ say: 'outcomes' }]);
}
