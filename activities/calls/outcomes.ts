// The calls that ended in a turn, each with what the model is told of it.

import type { CallOutcome } from '../../protocol/call.js';
import type { ClosedCall } from '../../protocol/draft.js';
import { isByModel } from '../../protocol/records.js';
import type { ShownCall, StepRecord } from '../../protocol/transcript.js';

/**
 * Calls from earlier turns first, then this turn's in the order proposed. A step's own record outranks the gate's.
 * `isSpoken` if the reply has the model's text.
 */
export function outcomesOf(records: StepRecord[], closed: ClosedCall[], isSpoken = true): CallOutcome[] {
  // When a call is refused, the model is given the team's reason to put in its own words. The user gets the reason
  // itself only if the model then says nothing, and never a hook's, which was written for the model.
  const forUser = (call: ShownCall) =>
    isSpoken || call.rule?.startsWith('hooks.') ? { ...call, reason: undefined } : call;
  const proposed = records.flatMap((record) =>
    record.kind === 'proposal' ? record.calls.map((call) => (isByModel(record.proposal) ? forUser(call) : call)) : [],
  );
  const shown = new Map(proposed.map((call, index) => [call.callId, { ...call, index }]));
  const outcomes = new Map<string, CallOutcome>();
  for (const { superseded, ...call } of closed) {
    const { refusal, reason } = (call.fault && shown.get(call.callId)) || {};
    if (!superseded)
      outcomes.set(call.callId, { ...call, reason, view: refusal ?? closedView(call, records), fetchedAt: 0 });
  }
  for (const record of records) if (record.kind === 'call') outcomes.set(record.outcome.callId, record.outcome);
  // A call that this turn did not propose goes first, and among those a write that was skipped
  // goes after the one that failed.
  const place = ({ callId, fault }: CallOutcome) => shown.get(callId)?.index ?? (fault === 'earlier' ? -1 : -2);
  return [...outcomes.values()].sort((a, b) => place(a) - place(b));
}

function closedView({ callId, status, fault }: ClosedCall, [opening]: StepRecord[]): string {
  if (status === 'unknown') return 'Its outcome is unknown.';
  if (status === 'failed') return 'Failed.';
  if (status === 'ok') return 'Done.';
  if (fault === 'earlier') return 'Not run: a write before it did not succeed.';
  if (fault === 'too_large') return 'Not run: too much is open or waiting in this conversation.';
  if (status !== 'denied') return 'Not run: it was called off, expired, or was past a limit.';
  if (fault) return 'Not run: it needs a confirmation that nobody is there to give.';
  const input = opening?.kind === 'input' ? opening.input : undefined;
  const decision = input?.name === 'decision' && input.payload.callId === callId ? input.payload : undefined;
  const reason = decision?.reason ? ` The reason given: ${decision.reason}` : '';
  return `Not run: ${decision?.by ? 'whoever had to approve it' : 'the user'} said no. Do not call it again unless the user asks.${reason}`;
}
