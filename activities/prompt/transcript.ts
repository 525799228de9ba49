// A turn's step records as the model's transcript.

import type { CallOutcome } from '../../protocol/call.js';
import { shownCalls } from '../../protocol/records.js';
import type { Entry, StepRecord } from '../../protocol/transcript.js';
import { hashOf } from '../../support/hash.js';

const NOT_RUN = 'Not run.';

/** The turn so far as the model sees it. Every call is followed by its result, or by why it has none. */
export function entriesOf(records: StepRecord[], outcomes: CallOutcome[]): Entry[] {
  const proposed = new Set(shownCalls(records).map(({ callId }) => callId));
  const views = new Map(outcomes.map(({ callId, view }) => [callId, view]));
  const fromEarlier = outcomes.filter(({ callId }) => !proposed.has(callId));
  const lapsed = fromEarlier.filter(({ status, fault }) => status === 'skipped' && !fault);
  const decided = fromEarlier.filter((outcome) => !lapsed.includes(outcome));

  const [opening = [], ...rest] = records.map((record): Entry[] => {
    if (record.kind === 'input') {
      if (record.input.name !== 'message' || record.blocked) return [];
      const { text, attachments, history = [] } = record.input.payload;
      return [...history, { role: 'user', text, attachments }];
    }
    if (record.kind !== 'proposal' || record.calls.length === 0) return [];
    const { text = '', extras } = record.proposal;
    return [
      { role: 'assistant', text, extras, calls: record.calls.map(({ callId, note, refusal, ...call }) => call) },
      ...record.calls.map(
        ({ id, callId, note }): Entry => ({ role: 'tool', id, text: views.get(callId) ?? note ?? NOT_RUN }),
      ),
    ];
  });
  return [...asExchange(lapsed), ...opening, ...asExchange(decided), ...rest.flat()];
}

/** Shows calls that were proposed in an earlier turn as if they were proposed now, so that their results can follow. */
function asExchange(outcomes: CallOutcome[]): Entry[] {
  if (outcomes.length === 0) return [];
  const idOf = (callId: string) => wireId([callId, 'ended']);
  const calls = outcomes.map(({ callId, tool, args }) => ({
    id: idOf(callId),
    name: tool,
    arguments: JSON.stringify(args),
  }));
  return [
    { role: 'assistant', text: '', calls },
    ...outcomes.map(({ callId, view }): Entry => ({ role: 'tool', id: idOf(callId), text: view })),
  ];
}

export const wireId = (seed: unknown) => hashOf(seed).slice(0, 9);
