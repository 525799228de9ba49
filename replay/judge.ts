// What came of one turn, beside what was expected of it.
import { canonical } from '../protocol/canonical.js';
import type { Recorded, ScriptTurn } from '../protocol/replay.js';
import type { Commit } from '../store/store.js';
import { compare } from './compare.js';
import { isPolicyRule, msOf, type Note, type RuledCall, type TurnOutcome, withRefusals } from './outcome.js';

export type Ending = Pick<Commit, 'reply' | 'trace' | 'calls'> | { refusal: string };

export interface Observed {
  turn: ScriptTurn;
  notes: Set<Note>;
  unjudged: NonNullable<TurnOutcome['unjudged']>;
}

export function judge({ turn, notes, unjudged }: Observed, ending: Ending): TurnOutcome {
  const { expect: expected = {}, recorded } = turn;
  if (Object.keys(expected).length === 0) notes.add('unchecked');
  if (unjudged.length > 0) notes.add('fact');
  const known = {
    sent: inWords(turn),
    expected,
    notes: [...notes],
    // A call is checked twice.
    unjudged: unjudged.length > 0 ? [...new Map(unjudged.map((call) => [canonical(call), call])).values()] : undefined,
    recordedText: recorded?.text,
    recorded: effortOf(recorded),
  };
  if ('refusal' in ending) return { ...known, difference: { kind: 'refused', fields: [], detail: ending.refusal } };

  const { reply, trace } = ending;
  const found = compare(expected, reply, { wholeArgs: recorded !== undefined });
  // A turn that lacked the model's response or a fact proves nothing, even if it ended as expected.
  const difference =
    notes.has('model') || notes.has('fact') ? { kind: 'not recorded', fields: found?.fields ?? [] } : found;
  const outcome = { ...known, reply, difference, replayed: { usage: reply.usage, ms: msOf(trace) } };
  return withRefusals(outcome, recorded ? newRefusals(turn, ending) : []);
}

/** The calls that the policy has refused, and that the recording has running or waiting. */
function newRefusals(
  { expect }: ScriptTurn,
  { reply, trace, calls }: Exclude<Ending, { refusal: string }>,
): RuledCall[] {
  const ended = [...calls, ...trace.flatMap((record) => (record.kind === 'call' ? [record.outcome] : []))];
  const passed = [...(expect?.calls ?? []).filter(({ status }) => status !== 'denied'), ...(expect?.pending ?? [])];
  return reply.calls.flatMap(({ callId, tool, args }) => {
    const rule = ended.find((call) => call.callId === callId && call.rule)?.rule;
    const hadPassed = passed.some((call) => call.tool === tool && canonical(call.args) === canonical(args));
    return isPolicyRule(rule) && hadPassed ? [{ tool, args, rule }] : [];
  });
}

const effortOf = (recorded: Recorded | undefined) => recorded?.usage && { usage: recorded.usage, ms: recorded.ms ?? 0 };

function inWords(turn: ScriptTurn): string {
  switch (turn.signal) {
    case undefined:
    case 'message':
      return [turn, ...(turn.joined ?? [])].map(({ text }) => text).join('\n');
    case 'decision':
      return `(${turn.decision}${turn.args ? ` with ${JSON.stringify(turn.args)}` : ''})`;
    case 'notify':
      return `(notify) ${turn.text}`;
    case 'handover':
      return `(handover to ${turn.to})`;
    case 'settle':
      return `(settle as ${turn.status})`;
    default:
      return `(${turn.signal})`;
  }
}
