// What is kept of a turn: for readers of the transcript, for the journal and for Temporal.

import { inputsOf } from '../../../protocol/records.js';
import type { Reply } from '../../../protocol/reply.js';
import { waitingIn } from '../../../protocol/tally.js';
import type { CallRecord, TranscriptLine } from '../../../store/store.js';
import { signatureOf } from '../../calls/scope.js';
import { type Ended, settledIn } from './ended.js';

/** A longer reply is whole in the store, and shortened in Temporal's history and in `lastReply`. */
const MAX_KEPT_CHARS = 64 * 1024;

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
    pending: pending.map((call) => ({ ...bare(call), summary: undefined })),
  };
}

export function linesOf({ records, opening, draft }: Ended, { messageId, text }: Reply, at: number): TranscriptLine[] {
  const asked = inputsOf(records).flatMap(({ input, messageId, at }): TranscriptLine[] =>
    input.name === 'message' ? [{ role: 'user', text: input.payload.text, messageId, at }] : [],
  );
  const author = opening.input.name === 'notify' ? opening.input.payload.author : undefined;
  if (draft.parts.length === 0) return asked;
  return [...asked, { role: 'assistant', text, messageId, at, author }];
}

/** A write voids the cache as it is sent. These change what an API holds without Errand sending anything. */
export const voidsCache = ({ opening: { input }, draft }: Ended) =>
  input.name === 'notify' || input.name === 'settle' || draft.closed.some(({ status }) => status === 'unknown');

/** The journal's entries for calls that this turn left waiting, closed or settled. */
export function callsOf(ended: Ended): CallRecord[] {
  const { ref, conversation, draft, opening } = ended;
  const { input, at } = opening;
  const calls: Pick<CallRecord, 'callId' | 'tool' | 'args' | 'effect' | 'status' | 'fault' | 'rule'>[] = [
    ...waitingIn(conversation).map((call) => ({ ...call, status: 'waiting' as const })),
    ...draft.closed,
    ...settledIn(ended).map((call) => ({ ...call, effect: 'write' as const })),
  ];
  return calls.map(({ callId, tool, args, effect, status, fault, rule }) => {
    const nameIn = (signal: 'decision' | 'settle') =>
      input.name === signal && input.payload.callId === callId ? input.payload.by : undefined;
    return {
      callId,
      conversationId: ref.conversationId,
      tool,
      args,
      effect,
      status,
      fault,
      rule,
      at,
      by: nameIn('decision'),
      settledBy: nameIn('settle'),
      cached: false,
      signature: signatureOf({ tool, args }),
    };
  });
}
