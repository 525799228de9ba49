// What is kept of a turn: for the model, for readers of the transcript, for the journal and for Temporal.
import type { Reply } from '../../../protocol/reply.js';
import type { Entry, StepRecord } from '../../../protocol/transcript.js';
import type { CallRecord, TranscriptLine } from '../../../store/store.js';
import { signatureOf } from '../../calls/bind.js';
import { entriesOf, inputsOf, lastProposal } from '../../prompt/transcript.js';
import { type Ended, settledIn } from './ended.js';

/** A longer reply is whole in the store, and shortened in Temporal's history and in `lastReply`. */
const MAX_KEPT_CHARS = 64 * 1024;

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

export function shortened(reply: Reply): Reply {
  if (JSON.stringify(reply).length <= MAX_KEPT_CHARS) return reply;
  const bare = <Call extends { args: object }>(call: Call) =>
    JSON.stringify(call.args).length > 256 ? { ...call, args: {} } : call;
  const { text, calls, pending } = reply;
  return {
    ...reply,
    text: text.slice(0, MAX_KEPT_CHARS),
    output: undefined,
    calls: calls.map(bare),
    pending: pending.map(bare),
  };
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

export function linesOf({ records, opening }: Ended, { messageId, text }: Reply, at: number): TranscriptLine[] {
  const asked = inputsOf(records).flatMap(({ input, messageId, at }): TranscriptLine[] =>
    input.name === 'message' ? [{ role: 'user', text: input.payload.text, messageId, at }] : [],
  );
  const author = opening.input.name === 'notify' ? opening.input.payload.author : undefined;
  return [...asked, { role: 'assistant', text, messageId, at, author }];
}

/** A write voids the cache as it is sent. These change what an API holds without Errand sending anything. */
export const voidsCache = ({ opening: { input }, draft }: Ended) =>
  input.name === 'notify' || input.name === 'settle' || draft.closed.some(({ status }) => status === 'unknown');

/** The journal's entries for calls that this turn left waiting, closed or settled. */
export function callsOf(ended: Ended): CallRecord[] {
  const { ref, conversation, draft, opening } = ended;
  const { input, at } = opening;
  const calls = [
    ...conversation.waits.map((wait) => ({ ...wait, status: 'waiting' as const, fault: undefined })),
    ...draft.closed,
    ...settledIn(ended).map((call) => ({ ...call, effect: 'write' as const, fault: undefined })),
  ];
  return calls.map(({ callId, tool, args, effect, status, fault }) => {
    const by =
      (input.name === 'decision' || input.name === 'settle') && input.payload.callId === callId
        ? input.payload.by
        : undefined;
    return {
      callId,
      conversationId: ref.conversationId,
      tool,
      args,
      effect,
      status,
      fault,
      at,
      by,
      cached: false,
      signature: signatureOf({ tool, args }),
    };
  });
}
