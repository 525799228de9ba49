// What the model is shown of a turn once it has ended.

import { lastProposal } from '../../../protocol/records.js';
import type { Reply } from '../../../protocol/reply.js';
import type { Entry, StepRecord } from '../../../protocol/transcript.js';
import { entriesOf } from '../../prompt/transcript.js';
import type { Ended } from './ended.js';

/** The steps, with no words of a model's that the output checks blocked, changed or never saw. */
export function withCheckedText(records: StepRecord[], reply: Reply): StepRecord[] {
  return records.map((record) => {
    if (record.kind !== 'proposal' || !record.proposal.text || reply.text.includes(record.proposal.text)) return record;
    const { text, output, extras, ...proposal } = record.proposal;
    if (record.calls.length > 0) return { ...record, proposal: { ...proposal, extras } };
    const blocked = { ending: 'blocked', stopReason: reply.stopReason } as const;
    return {
      ...record,
      proposal: { ...proposal, ...(reply.kind === 'blocked' ? blocked : { text: reply.text, output: reply.output }) },
    };
  });
}

export function entriesFor({ records, outcomes, draft, opening }: Ended, reply: Reply): Entry[] {
  if (opening.blocked || draft.stopReason === 'input_guardrail') return [];
  const entries = entriesOf(records, outcomes);
  // While a person answers, the standard acknowledgement would only teach the model to repeat it.
  if (draft.parts.length === 0 || draft.stopReason === 'handover') return entries;
  const proposal = lastProposal(records);
  return [
    ...entries,
    { role: 'assistant', text: reply.text, extras: proposal?.calls?.length ? undefined : proposal?.extras },
  ];
}
