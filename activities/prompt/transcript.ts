// Reads a turn's step records as what they amount to: the calls that ended, the model's transcript, the usage.
import type { ClosedCall } from '../../protocol/draft.js';
import type { Usage } from '../../protocol/reply.js';
import type { CallOutcome, Entry, Proposal, StepRecord } from '../../protocol/transcript.js';
import { hashOf } from '../../support/hash.js';

const NOT_RUN = 'Not run.';

export const NO_USAGE: Usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  const priced = a.costUsd !== undefined || b.costUsd !== undefined;
  return {
    modelCalls: a.modelCalls + b.modelCalls,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    ...(priced && { costUsd: (a.costUsd ?? 0) + (b.costUsd ?? 0) }),
  };
}

export const usageOf = (records: StepRecord[]): Usage =>
  records.reduce((sum, record) => ('usage' in record ? addUsage(sum, record.usage) : sum), NO_USAGE);

export const lastProposal = (records: StepRecord[]): Proposal | undefined =>
  records.findLast((record) => record.kind === 'proposal')?.proposal;

export const inputsOf = (records: StepRecord[]) => records.filter((record) => record.kind === 'input');

export const shownCalls = (records: StepRecord[]) =>
  records.flatMap((record) => (record.kind === 'proposal' ? record.calls : []));

/** Calls from earlier turns first, then this turn's in the order proposed. A step's own record outranks the gate's. */
export function outcomesOf(records: StepRecord[], closed: ClosedCall[]): CallOutcome[] {
  const shown = new Map(shownCalls(records).map((call, index) => [call.callId, { ...call, index }]));
  const outcomes = new Map<string, CallOutcome>();
  for (const { superseded, ...call } of closed) {
    const view = (call.fault && shown.get(call.callId)?.refusal) || closedView(call, records);
    if (!superseded) outcomes.set(call.callId, { ...call, view, fetchedAt: 0 });
  }
  for (const record of records) if (record.kind === 'call') outcomes.set(record.outcome.callId, record.outcome);
  const place = ({ callId }: CallOutcome) => shown.get(callId)?.index ?? -1;
  return [...outcomes.values()].sort((a, b) => place(a) - place(b));
}

function closedView({ callId, status, fault }: ClosedCall, [opening]: StepRecord[]): string {
  if (status === 'unknown') return 'Its outcome is unknown.';
  if (status === 'failed') return 'Failed.';
  if (status === 'ok') return 'Done.';
  if (status !== 'denied') return 'Not run: it was called off, expired, or was past a limit.';
  if (fault) return 'Not run: it needs a confirmation that nobody is there to give.';
  const decision = opening?.kind === 'input' && opening.input.name === 'decision' ? opening.input.payload : undefined;
  return `Not run: it was denied.${decision?.callId === callId && decision.reason ? ` The reason given: ${decision.reason}` : ''}`;
}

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
