import type { CommitRequest, StepRef } from '../../protocol/steps.js';
import type { CallOutcome, StepRecord } from '../../protocol/transcript.js';
import type { InputRecord } from '../step.js';

/** A turn that the gate has ended: its draft, and what its steps recorded. */
export interface Ended extends CommitRequest {
  ref: StepRef;
  opening: InputRecord;
  records: StepRecord[];
  outcomes: CallOutcome[];
}

export const inputsOf = (records: StepRecord[]) => records.filter((record) => record.kind === 'input');
export const settledIn = ({ draft }: Ended) =>
  draft.parts.flatMap((part) => (part.say === 'call' && part.phrase.startsWith('settled') ? [part.call] : []));
