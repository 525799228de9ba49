// Reads a Chat Completions request as one message: the last is the user's, and those before it are history.
import { z } from 'zod';
import type { MessageInput } from '../../client/client.js';
import { Problem } from '../problem.js';
import { uploadOf } from '../uploads.js';
import { recentHistory } from './history.js';

const partSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('refusal') }),
  z.object({ type: z.literal('image_url'), image_url: z.object({ url: z.string() }) }),
  z.object({ type: z.literal('file'), file: z.object({ file_data: z.string(), filename: z.string().optional() }) }),
]);

const chatMessageSchema = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool', 'function']),
  content: z.union([z.string(), z.array(partSchema)]).nullish(),
});

const formatSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['text', 'json_object']) }),
  z.object({ type: z.literal('json_schema'), json_schema: z.object({ schema: z.record(z.string(), z.unknown()) }) }),
]);

export const completionSchema = z.object({
  model: z.string().default('errand'),
  messages: z.array(chatMessageSchema).min(1),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  user: z.string().nullish(),
  safety_identifier: z.string().nullish(),
  response_format: formatSchema.nullish(),
  temperature: z.number().nullish(),
  seed: z.number().nullish(),
  n: z.literal(1, 'must be 1').nullish(),
  tools: z.array(z.unknown()).max(0, "must be empty: tools come from Errand's configuration").nullish(),
});

export type CompletionRequest = z.infer<typeof completionSchema>;
type ChatMessage = z.infer<typeof chatMessageSchema>;

export function messageOfCompletion(request: CompletionRequest): MessageInput {
  const { messages, temperature, seed } = request;
  const talk = messages.flatMap((message) =>
    message.role === 'user' || message.role === 'assistant' ? [{ ...message, role: message.role }] : [],
  );
  const last = talk.pop();
  if (last?.role !== 'user') throw new Problem('malformed', "messages: the last must be the user's.");
  const instructions = messages.filter(({ role }) => role === 'system' || role === 'developer').map(textOf);
  const model = { temperature: temperature ?? undefined, seed: seed ?? undefined };
  return {
    text: textOf(last),
    attachments: partsOf(last).flatMap(uploadsOf),
    userId: request.user || request.safety_identifier || undefined,
    instructions: instructions.join('\n\n') || undefined,
    history: recentHistory(talk.map((message) => ({ role: message.role, text: textOf(message) }))),
    outputSchema: outputSchemaOf(request),
    model: Object.values(model).some((value) => value !== undefined) ? model : undefined,
  };
}

const partsOf = ({ content }: ChatMessage) =>
  typeof content === 'string' ? [{ type: 'text' as const, text: content }] : (content ?? []);

const textOf = (message: ChatMessage) =>
  partsOf(message)
    .flatMap((part) => (part.type === 'text' ? [part.text] : []))
    .join('\n');

function uploadsOf(part: z.infer<typeof partSchema>) {
  if (part.type === 'image_url') return [uploadOf({ name: 'image', data: part.image_url.url })];
  return part.type === 'file' ? [uploadOf({ name: part.file.filename, data: part.file.file_data })] : [];
}

function outputSchemaOf({ response_format: format }: CompletionRequest) {
  if (format?.type === 'json_schema') return format.json_schema.schema;
  return format?.type === 'json_object' ? { type: 'object' } : undefined;
}
