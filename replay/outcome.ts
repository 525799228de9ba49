// What a replay finds out about one conversation.
import type { Quota } from '../protocol/policy.js';
import type { Expected } from '../protocol/replay.js';
import type { Args, Reply, Usage } from '../protocol/reply.js';
import type { StepRecord } from '../protocol/transcript.js';

export interface Difference {
  /** Such as "other tool" or "extra question". */
  kind: string;
  /** The parts of `expect` that the reply does not meet. */
  fields: (keyof Expected)[];
  /** Why the turn could not be judged. */
  detail?: string;
  /** It is shown, and fails nothing. */
  tolerated?: true;
}

export const NOTES = {
  prompt: 'The instructions or tools differ from the recorded ones. Only --model live shows the effect.',
  model: 'No model response is recorded. --model live asks the model.',
  read: 'A read has no recorded result, and was skipped. --tools live sends it.',
  write: 'A write has no recorded result, and was skipped. A replay never sends one.',
  fact: 'A fact was not recorded, so a rule could not be judged. --tools live reads it as it is today.',
  nearbyFact: 'A fact was taken from the same read at another moment of its conversation, with no write between.',
  limit:
    'A limit across conversations refused a call when it was recorded. That refusal was kept, whatever its max is now.',
  modelDown: 'The live model gave no answer, so the turn proves nothing. The log has the cause.',
  moot: 'The turn answered a confirmation that is no longer asked for, so it was left out.',
  unchecked: 'Nothing is expected of the turn, so nothing was compared.',
};

export type Note = keyof typeof NOTES;

export interface Effort {
  usage: Usage;
  /** Milliseconds spent on the model, if one was asked and timed. */
  ms?: number;
}

export interface RuledCall {
  tool: string;
  args: Args;
  rule: string;
}

/** Without `waitingFor`, the call has been dispatched. With it, only that party was passed over. */
export type Unasked = Pick<NonNullable<Expected['pending']>[number], 'tool' | 'args' | 'waitingFor'>;

/** What a recorded call took of the limits that reach across conversations. */
export interface Share extends Omit<RuledCall, 'rule'> {
  at: number;
  quotas: Quota[];
}

export interface TurnOutcome {
  /** The message, or the signal in words. */
  sent: string;
  expected: Expected;
  /** Missing if the signal was refused. */
  reply?: Reply;
  difference?: Difference;
  notes: Note[];
  /** Recorded calls that the policy now refuses. */
  refusals?: RuledCall[];
  /** Calls on which a rule could not be judged, each with the read that the recording lacks. */
  unjudged?: (RuledCall & { read: Omit<RuledCall, 'rule'> })[];
  shares?: Share[];
  /** Calls that have not waited for the consent that the recording asked for, in this turn or before. */
  unasked?: Unasked[];
  recordedText?: string;
  recorded?: Effort;
  replayed?: Effort;
}

export interface Outcome {
  /** The number of the conversation's line in its file. */
  line: number;
  id: string;
  turns: TurnOutcome[];
}

/** Hooks and `sets` name their refusals too. */
export const isPolicyRule = (rule: string | undefined): rule is string => rule?.startsWith('policy') ?? false;

/** A refusal explains whatever else differs in its turn. */
export function withRefusals(turn: TurnOutcome, refusals: RuledCall[]): TurnOutcome {
  if (refusals.length === 0) return turn;
  const difference = { kind: 'refused by policy', fields: turn.difference?.fields ?? [] };
  return { ...turn, difference, refusals: [...(turn.refusals ?? []), ...refusals] };
}

export const fails = ({ difference }: TurnOutcome) => difference !== undefined && !difference.tolerated;

/** Adds a difference to each turn that did what was recorded, and said it in other words. */
export function withRewordings(outcomes: AsyncIterable<Outcome>, { fail = false }): AsyncIterable<Outcome> {
  const difference: Difference = { kind: 'reworded', fields: ['text'], tolerated: fail ? undefined : true };
  function marked(turn: TurnOutcome): TurnOutcome {
    const { reply, expected, recordedText } = turn;
    const text = expected.text ?? recordedText;
    const isReworded = reply && !turn.difference && text !== undefined && text !== reply.text;
    return isReworded ? { ...turn, expected: { ...expected, text }, difference } : turn;
  }
  return {
    async *[Symbol.asyncIterator]() {
      for await (const outcome of outcomes) yield { ...outcome, turns: outcome.turns.map(marked) };
    },
  };
}

export const differs = ({ turns }: Outcome) => turns.some(fails);

/** Missing for a turn in which no model was asked, so that the rules' time is not shown as a model's. */
export function modelMsOf(trace: StepRecord[]): number | undefined {
  const times = trace.flatMap((record) => (record.kind === 'proposal' && record.usage.modelCalls > 0 ? record.ms : []));
  return times.length > 0 ? times.reduce((sum, ms) => sum + ms) : undefined;
}
