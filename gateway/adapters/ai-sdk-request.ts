// Reads what the AI SDK's chat posts. It sends the whole history, of which only the last message asks for anything.
import { z } from 'zod';
import type { Signal } from '../../client/client.js';
import { idSchema, messageSchema } from '../../protocol/signals.js';
import type { Tokens } from '../auth/tokens.js';
import { uploadOf } from '../uploads.js';
import { recentHistory } from './history.js';

const partSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  url: z.string().optional(),
  filename: z.string().optional(),
  mediaType: z.string().optional(),
  toolCallId: z.string().optional(),
  state: z.string().optional(),
  providerExecuted: z.boolean().optional(),
  output: z.unknown().optional(),
  errorText: z.string().optional(),
  approval: z.object({ id: z.string(), approved: z.boolean().optional(), reason: z.string().optional() }).optional(),
});

const uiMessageSchema = z.object({
  id: z.string().optional(),
  role: z.enum(['system', 'user', 'assistant']),
  parts: z.array(partSchema),
  metadata: z
    .object({ reply: z.object({ messageId: idSchema }) })
    .optional()
    .catch(undefined),
});

export const chatSchema = messageSchema
  .pick({ userId: true, assistant: true, context: true, timeZone: true })
  .extend({ id: idSchema, messages: z.array(uiMessageSchema).min(1) })
  .strip();

type ChatRequest = z.infer<typeof chatSchema>;
type UiMessage = z.infer<typeof uiMessageSchema>;
type Reading = Pick<Tokens, 'idOf'> & { withHistory: boolean };

/** The user's new message, or else the answers that the client has added to the assistant's last step. */
export function signalsOf(request: ChatRequest, reading: Reading): Signal[] {
  const last = request.messages.at(-1);
  if (last?.role === 'user') return [messageSignal(request, last, reading)];
  if (last?.role !== 'assistant') return [];
  const stepStart = last.parts.findLastIndex(({ type }) => type === 'step-start');
  return last.parts.slice(stepStart + 1).flatMap((part) => answersIn(part, request.userId ?? null));
}

function messageSignal(
  { messages, userId, assistant, context, timeZone }: ChatRequest,
  last: UiMessage,
  { withHistory, idOf }: Reading,
): Signal {
  const history = (withHistory ? messages : [])
    .slice(0, -1)
    .flatMap((message) => (message.role === 'system' ? [] : [{ role: message.role, text: textOf(message) }]));
  const attachments = last.parts
    .filter(({ type }) => type === 'file')
    .map(({ filename, mediaType, url = '' }) => uploadOf({ name: filename, mediaType, data: url }));
  // An edited message keeps its id, and is a new one to Errand.
  const id = last.id && idOf([last.id, last.parts]);
  const seen = messages.findLast(({ role }) => role === 'assistant')?.metadata?.reply.messageId;
  return {
    name: 'message',
    payload: {
      id,
      text: textOf(last),
      attachments,
      history: recentHistory(history),
      userId,
      assistant,
      context,
      timeZone,
      seen,
    },
  };
}

const textOf = ({ parts }: UiMessage) => parts.flatMap(({ type, text }) => (type === 'text' ? [text] : [])).join('\n');

/** Takes only the decision from an approval, never the arguments beside it. A `userId` of null is a guest. */
function answersIn(part: z.infer<typeof partSchema>, userId: string | null): Signal[] {
  const { toolCallId, state, approval } = part;
  if (state === 'approval-responded' && approval) {
    const decision = approval.approved ? 'approve' : 'deny';
    return [
      {
        name: 'decision',
        payload: { callId: approval.id, decision, reason: approval.reason, userId, by: userId ?? undefined },
      },
    ];
  }
  if (!toolCallId || part.providerExecuted || (state !== 'output-available' && state !== 'output-error')) return [];
  const outcome =
    state === 'output-error' ? { error: part.errorText || 'The tool failed.' } : { result: part.output ?? null };
  return [{ name: 'result', payload: { callId: toolCallId, ...outcome, userId } }];
}
