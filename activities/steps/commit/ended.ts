import type { CallOutcome } from '../../../protocol/call.js';
import type { EndedCall } from '../../../protocol/reply.js';
import type { CommitRequest, StepRef } from '../../../protocol/steps.js';
import type { StepRecord } from '../../../protocol/transcript.js';
import type { Wording } from '../../language/wording/wording.js';
import type { Services } from '../../services.js';
import type { InputRecord } from '../step.js';

export type Committing = Services & { wording: Wording };

/** A turn that the gate has ended: its draft, and what its steps recorded. */
export interface Ended extends CommitRequest {
  ref: StepRef;
  opening: InputRecord;
  records: StepRecord[];
  outcomes: CallOutcome[];
}

/** The call whose outcome the turn settles. */
export const settledIn = ({ draft, opening: { input } }: Ended): EndedCall[] =>
  draft.parts.flatMap((part) =>
    input.name === 'settle' && part.say === 'call' && part.call.callId === input.payload.callId
      ? { ...part.call, cached: false, status: input.payload.status }
      : [],
  );
