// A request in the form of Chat Completions.

import type { EntryCall } from '../../protocol/transcript.js';
import { arrange, dataUrlOf, type Message } from './arrange.js';
import type { AttachmentPart } from './attachment-parts.js';
import { isOpenAi, providerOf } from './client.js';
import { type Api, extrasFor } from './exchange.js';

type Assistant = Extract<Message, { role: 'assistant' }>;
type ChatMessage = { content: string | object[] | null; [field: string]: unknown };

/** Whose extras may be sent, and which of them the provider demands even of messages that it did not write. */
interface Recipient {
  provider: string;
  reasoning: boolean;
  signatures: boolean;
}

/** Google's stand-in for the signature of a call that Gemini did not make. */
const UNSIGNED = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };

export const chatBody: Api['body'] = (endpoint, request, quirks) => {
  const { tools, toolChoice, outputSchema } = request;
  const options = { ...endpoint, ...request.options };
  const provider = providerOf(endpoint);
  const assistants = request.entries.filter((entry) => entry.role === 'assistant');
  const recipient = {
    provider,
    reasoning:
      quirks.has('reasoningBack') || assistants.some((entry) => extrasFor(provider, entry)?.reasoning_content != null),
    signatures:
      quirks.has('signedCalls') || assistants.some(({ calls }) => calls?.some((call) => extrasFor(provider, call))),
  };
  const offered = [...tools.map((tool) => ({ type: 'function', function: tool })), ...(options.hostedTools ?? [])];
  const isForced = toolChoice === 'required' && tools.length === 1;
  const choice = isForced ? { type: 'function', function: { name: tools[0]?.name } } : toolChoice;
  const messages = arrange(request).map((message) => chatMessage(message, recipient));
  return {
    model: endpoint.name,
    messages: quirks.has('cacheControl') && !quirks.has('noCacheControl') ? withBreakpoints(messages) : messages,
    tools: offered.length > 0 ? offered : undefined,
    tool_choice: offered.length > 0 && !quirks.has('noToolChoice') ? choice : undefined,
    response_format: outputSchema && { type: 'json_schema', json_schema: { name: 'answer', schema: outputSchema } },
    temperature: options.temperature,
    seed: options.seed,
    reasoning_effort: tools.length > 0 && quirks.has('noEffortWithTools') ? 'none' : options.reasoningEffort,
    [quirks.has('completionTokens') ? 'max_completion_tokens' : 'max_tokens']: endpoint.maxOutputTokens,
    prompt_cache_key: isOpenAi(endpoint) ? request.cacheKey : undefined,
    stream_options: quirks.has('noStreamOptions') ? undefined : { include_usage: true },
  };
};

/** The system message is cached for all conversations, and the whole prompt for this one's next request. */
function withBreakpoints(messages: ChatMessage[]): ChatMessage[] {
  return messages.map((message, index) => {
    const { content } = message;
    if (!content || (index > 0 && index < messages.length - 1)) return message;
    const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    return { ...message, content: parts.with(-1, { ...parts.at(-1), cache_control: { type: 'ephemeral' } }) };
  });
}

function chatMessage(message: Message, recipient: Recipient): ChatMessage {
  const { role, text } = message;
  switch (role) {
    case 'system':
      return { role, content: text };
    case 'user': {
      const words = text ? [{ type: 'text', text }] : [];
      return { role, content: message.parts.length > 0 ? [...words, ...message.parts.map(chatPart)] : text };
    }
    case 'assistant':
      return assistantMessage(message, recipient);
    case 'tool':
      return { role, tool_call_id: message.id, content: text };
  }
}

function assistantMessage(message: Assistant, { provider, reasoning, signatures }: Recipient): ChatMessage {
  const { text, calls = [] } = message;
  const { thinking, ...extras } = extrasFor(provider, message) ?? {};
  const thought = { type: 'thinking', thinking: [{ type: 'text', text: thinking }] };
  const chatCall = (call: EntryCall, index: number) => ({
    id: call.id,
    type: 'function',
    function: { name: call.name, arguments: call.arguments },
    ...(extrasFor(provider, call) ?? (signatures && index === 0 ? UNSIGNED : undefined)),
  });
  return {
    role: 'assistant',
    content: thinking ? [thought, ...(text ? [{ type: 'text', text }] : [])] : text || null,
    tool_calls: calls.length > 0 ? calls.map(chatCall) : undefined,
    reasoning_content: reasoning ? '' : undefined,
    ...extras,
  };
}

function chatPart(part: AttachmentPart): object {
  switch (part.type) {
    case 'text':
      return part;
    case 'image':
      return { type: 'image_url', image_url: { url: dataUrlOf(part) } };
    case 'pdf':
      return { type: 'file', file: { filename: part.name, file_data: dataUrlOf(part) } };
  }
}
