// Replies as one step of the AI SDK's UI message stream.
import type { EndedCall, Pending, Reply } from '../../protocol/reply.js';

/** `answered` are calls that the client already shows, because it has just decided on them or run them. */
export function stepOf(replies: Reply[], answered: { decided: string[]; ran: string[] }): object[] {
  const ended = replies.flatMap(({ calls }) => calls).filter(({ callId }) => !answered.ran.includes(callId));
  const last = replies.at(-1);
  return [
    ...ended.flatMap((call) => (answered.decided.includes(call.callId) ? [outputOf(call)] : [])),
    { type: 'start-step' },
    ...ended.flatMap((call) => (answered.decided.includes(call.callId) ? [] : [inputOf(call), outputOf(call)])),
    ...replies.flatMap(textOf),
    ...(last?.pending ?? []).flatMap(waitOf),
    { type: 'finish-step' },
    { type: 'finish', finishReason: finishOf(last), messageMetadata: { reply: last } },
  ];
}

const textOf = ({ messageId: id, text }: Reply) =>
  text
    ? [
        { type: 'text-start', id },
        { type: 'text-delta', id, delta: text },
        { type: 'text-end', id },
      ]
    : [];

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
