// What a replay finds out about one conversation.
import type { Expected } from '../protocol/replay.js';
import type { Reply, Usage } from '../protocol/reply.js';
import type { StepRecord } from '../protocol/transcript.js';

export interface Difference {
  /** Such as "other tool" or "extra question". */
  kind: string;
  /** The parts of `expect` that the reply does not meet. */
  fields: (keyof Expected)[];
  /** Why the turn could not be judged. */
  detail?: string;
}

export const NOTES = {
  prompt: 'The instructions or tools differ from the recorded ones. Only --model live shows the effect.',
  model: 'No model response is recorded. --model live asks the model.',
  read: 'A read has no recorded result, and was skipped. --tools live sends it.',
  write: 'A write has no recorded result, and was skipped. A replay never sends one.',
  modelDown: 'The live model gave no answer, so rules served.',
  unchecked: 'Nothing is expected of the turn, so nothing was compared.',
};

export type Note = keyof typeof NOTES;

export interface Effort {
  usage: Usage;
  /** Milliseconds spent on the model and the tools. */
  ms: number;
}

export interface TurnOutcome {
  /** The message, or the signal in words. */
  sent: string;
  expected: Expected;
  /** Missing if the signal was refused. */
  reply?: Reply;
  difference?: Difference;
  notes: Note[];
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

export const differs = ({ turns }: Outcome) => turns.some(({ difference }) => difference);

export const msOf = (trace: StepRecord[]) => trace.reduce((sum, record) => sum + ('ms' in record ? record.ms : 0), 0);
