// The events of one or more turns, as one step of the AI SDK's UI message stream.
import type { Signal } from '../../client/client.js';
import type { ConversationEvent } from '../../protocol/events.js';
import type { EndedCall, Pending, Reply } from '../../protocol/reply.js';
import type { Caller } from '../auth/caller.js';
import { replyFor } from '../auth/shown.js';
import { createAppender } from './appender.js';

/** `signals` are what began the turns. The client already shows each call that it has just decided on, or run. */
export async function* chunksOf(events: AsyncIterable<ConversationEvent>, signals: Signal[], caller: Caller) {
  const shown = new Set(signals.flatMap(({ name, payload }) => (name === 'decision' ? [payload.callId] : [])));
  const ended = new Set(signals.flatMap(({ name, payload }) => (name === 'result' ? [payload.callId] : [])));
  const append = createAppender();
  let textId: string | undefined;
  let texts = 0;
  let last: Reply | undefined;

  function* endText() {
    if (textId) yield { type: 'text-end', id: textId };
    textId = undefined;
  }

  yield { type: 'start-step' };
  for await (const event of events) {
    for (const call of endedIn(event).filter(({ callId }) => !ended.has(callId))) {
      ended.add(call.callId);
      if (!shown.has(call.callId)) yield* [...endText(), inputOf(call)];
      yield outputOf(call);
    }
    const delta = append(event);
    if (delta && !textId) {
      textId = `text-${texts++}`;
      yield { type: 'text-start', id: textId };
    }
    if (delta) yield { type: 'text-delta', id: textId, delta };
    if (event.type === 'reply') last = event.data;
  }
  yield* endText();
  yield* (last?.pending ?? []).flatMap(waitOf);
  yield { type: 'finish-step' };
  yield { type: 'finish', finishReason: finishOf(last), messageMetadata: { reply: last && replyFor(caller, last) } };
}

function endedIn({ type, data }: ConversationEvent): EndedCall[] {
  if (type === 'reply') return data.calls;
  return type === 'call' && data.status !== 'running' ? [{ ...data, status: data.status }] : [];
}

/** `providerExecuted` keeps the client from running the tool itself. */
const inputOf = ({ callId, tool, args }: EndedCall | Pending, providerExecuted = true) => ({
  type: 'tool-input-available',
  toolCallId: callId,
  toolName: tool,
  input: args,
  providerExecuted,
});

/** The result itself stays on the server: it has passed no output guardrail. */
function outputOf({ callId: toolCallId, status, cached }: EndedCall) {
  if (status === 'ok') return { type: 'tool-output-available', toolCallId, output: { status, cached } };
  if (status === 'denied') return { type: 'tool-output-denied', toolCallId };
  return { type: 'tool-output-error', toolCallId, errorText: status };
}

function waitOf(call: Pending): object[] {
  const input = inputOf(call, call.waitingFor !== 'client');
  if (call.waitingFor !== 'user') return [input];
  return [input, { type: 'tool-approval-request', approvalId: call.callId, toolCallId: call.callId }];
}

function finishOf(reply: Reply | undefined) {
  if (reply?.kind === 'error') return 'error';
  if (reply?.kind === 'blocked') return 'content-filter';
  if (reply?.pending.length) return 'tool-calls';
  return reply?.stopReason === 'length' ? 'length' : 'stop';
}
