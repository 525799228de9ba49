// Puts the caller's name on a signal, and refuses one that claims more than the caller may.
import type { Client, Signal } from '../../client/client.js';
import { Problem } from '../problem.js';
import type { Caller } from './caller.js';
import type { UserSession } from './tokens.js';

/** What a user may choose. The rest of a payload is the backend's word, such as `context`, or an approver's. */
const USER_FIELDS: Partial<Record<Signal['name'], string[]>> = {
  message: ['id', 'text', 'attachments', 'timeZone', 'steer', 'seen'],
  decision: ['id', 'callId', 'decision', 'reason', 'remember'],
  result: ['id', 'callId', 'result', 'error'],
  cancel: ['id', 'only'],
};

const STAFF_NAMED_IN: Partial<Record<Signal['name'], string>> = {
  decision: 'by',
  settle: 'by',
  acknowledge: 'by',
  handover: 'by',
  notify: 'author',
};

export async function signalFrom(client: Client, caller: Caller, conversationId: string, signal: Signal) {
  if (caller.kind === 'user') return fromUser(caller, signal);
  if (signal.name === 'decision' && caller.kind !== 'operator') {
    const { callId, userId } = signal.payload;
    const waitingFor = (await client.state(conversationId))?.pending.find((call) => call.callId === callId)?.waitingFor;
    // A backend could put any name in `by`, so it may not decide for an approver. With a `userId`,
    // admission refuses that itself.
    if (caller.kind === 'backend' && waitingFor === 'approver' && userId === undefined) {
      throw new Problem('operator_only', "An approver's decision needs ERRAND_OPERATOR_KEY, or a staff token.");
    }
    if (caller.kind === 'staff' && waitingFor === 'user') {
      throw new Problem('not_theirs', 'Only the user can confirm this call.');
    }
  }
  const field = STAFF_NAMED_IN[signal.name];
  return caller.kind === 'staff' && field ? withFixed(signal, { [field]: caller.name }) : signal;
}

function fromUser({ userId, assistant, context }: UserSession, signal: Signal): Signal {
  const names = { userId, ...(signal.name === 'decision' && { by: userId }) };
  const allowed = [...(USER_FIELDS[signal.name] ?? []), ...Object.keys(names)];
  const [field] = Object.entries(signal.payload).find(([key, value]) => isGiven(value) && !allowed.includes(key)) ?? [];
  if (field) throw new Problem('outside_session', `${field}: a user session cannot set this.`);
  return withFixed(signal, { ...names, ...(signal.name === 'message' && { assistant, context }) });
}

function withFixed(signal: Signal, fixed: Record<string, unknown>): Signal {
  for (const [field, value] of Object.entries(signal.payload)) {
    if (isGiven(value) && field in fixed && value !== fixed[field]) {
      throw new Problem('outside_session', `${field}: this session cannot act under another name.`);
    }
  }
  return { ...signal, payload: { ...signal.payload, ...fixed } } as Signal;
}

const isGiven = (value: unknown) => value !== undefined && value !== null;
