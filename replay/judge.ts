// What came of one turn, beside what was expected of it.
import { canonical } from '../protocol/canonical.js';
import type { ScriptTurn, Sources } from '../protocol/replay.js';
import type { Reply } from '../protocol/reply.js';
import type { Commit } from '../store/store.js';
import { compare } from './compare.js';
import {
  type Difference,
  isPolicyRule,
  modelMsOf,
  type Note,
  type RuledCall,
  type TurnOutcome,
  type Unasked,
  withRefusals,
} from './outcome.js';
import { findUnasked, without, withoutNewlyHeld } from './unasked.js';

type Committed = Pick<Commit, 'reply' | 'trace' | 'calls'>;
export type Ending = Committed | { refusal: string } | { moot: true };

export interface Observed {
  turn: ScriptTurn;
  notes: Set<Note>;
  unjudged: NonNullable<TurnOutcome['unjudged']>;
  sources: Sources;
  before: {
    /** What the turn before was expected to leave waiting. */
    pending: Unasked[];
    /** Which of that does not wait in the replay. */
    unasked: Unasked[];
    /** What it did leave waiting. */
    waiting: Reply['pending'];
  };
}

export function judge(observed: Observed, ending: Ending): TurnOutcome {
  const { turn, notes, unjudged, sources, before } = observed;
  if ('moot' in ending) notes.add('moot');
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
    unasked: before.unasked,
  };
  if ('moot' in ending) return known;
  if ('refusal' in ending) return { ...known, difference: { kind: 'refused', fields: [], detail: ending.refusal } };

  const { reply, trace } = ending;
  const unasked = findUnasked(expected, reply, before.pending);
  const difference = differenceOf(observed, reply, unasked);
  const then = recorded?.usage && { usage: recorded.usage, ms: recorded.modelMs };
  // With a recorded model no guardrail's model is asked either, and what that cost has not been saved.
  const replayed =
    sources.model === 'live'
      ? { usage: reply.usage, ms: modelMsOf(trace) }
      : { usage: then && !difference ? then.usage : reply.usage };
  const outcome = { ...known, reply, difference, recorded: then, replayed, unasked: [...before.unasked, ...unasked] };
  return withRefusals(outcome, recorded ? newRefusals(turn, ending) : []);
}

function differenceOf({ turn, notes, before }: Observed, reply: Reply, unasked: Unasked[]): Difference | undefined {
  const { kind, ...ofAnyKind } = turn.expect ?? {};
  // The recorded reply was of its kind because it showed those calls again.
  const expected = before.unasked.length > 0 ? without(before.unasked, ofAnyKind) : (turn.expect ?? {});
  const pending = withoutNewlyHeld(reply.pending, before.waiting, expected);
  const found = compare(expected, without(before.unasked, { ...reply, pending }), {
    wholeArgs: turn.recorded !== undefined,
  });
  const fields = found?.fields ?? [];
  if (notes.has('modelDown')) return { kind: 'model down', fields };
  // The model's words after such a call cannot have been recorded, and the finding does not rest on them.
  if (unasked.length > 0) return { kind: 'confirmation skipped', fields };
  // A turn that lacked the model's response or a fact proves nothing, even if it ended as expected.
  return notes.has('model') || notes.has('fact') ? { kind: 'not recorded', fields } : found;
}

/** The calls that the policy has refused, and that the recording has running or waiting. */
function newRefusals({ expect }: ScriptTurn, { reply, trace, calls }: Committed): RuledCall[] {
  const ended = [...calls, ...trace.flatMap((record) => (record.kind === 'call' ? [record.outcome] : []))];
  const passed = [...(expect?.calls ?? []).filter(({ status }) => status !== 'denied'), ...(expect?.pending ?? [])];
  return reply.calls.flatMap(({ callId, tool, args }) => {
    const rule = ended.find((call) => call.callId === callId && call.rule)?.rule;
    const hadPassed = passed.some((call) => call.tool === tool && canonical(call.args) === canonical(args));
    return isPolicyRule(rule) && hadPassed ? [{ tool, args, rule }] : [];
  });
}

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
