// A request in the form of the Responses API. Nothing is stored at the provider, so reasoning travels encrypted.

import { arrange, dataUrlOf, type Message } from './arrange.js';
import type { AttachmentPart } from './attachment-parts.js';
import { isOpenAi, providerOf } from './client.js';
import { type Api, extrasFor } from './exchange.js';

type Item = Record<string, unknown>;

/** Whose reasoning may be sent, whether that model labels its messages, and whether it takes a cache breakpoint. */
interface Recipient {
  provider: string;
  phases: boolean;
  breakpoint: boolean;
}

export const responsesBody: Api['body'] = (endpoint, request, quirks) => {
  const { tools, toolChoice, outputSchema } = request;
  const options = { ...endpoint, ...request.options };
  const provider = providerOf(endpoint);
  const recipient = {
    provider,
    phases:
      quirks.has('phases') ||
      request.entries.some((entry) => entry.role === 'assistant' && extrasFor(provider, entry)?.phased),
    breakpoint: quirks.has('cacheBreakpoint') && !quirks.has('noCacheControl'),
  };
  // Strict is the default here, and it would make every parameter required.
  const functions = tools.map((tool) => ({ type: 'function', ...tool, strict: false }));
  const offered = [...functions, ...(options.hostedTools ?? [])];
  const isForced = toolChoice === 'required' && tools.length === 1;
  const choice = isForced ? { type: 'function', name: tools[0]?.name } : toolChoice;
  return {
    model: endpoint.name,
    input: arrange(request).flatMap((message) => itemsOf(message, recipient)),
    tools: offered.length > 0 ? offered : undefined,
    tool_choice: offered.length > 0 && !quirks.has('noToolChoice') ? choice : undefined,
    text: outputSchema && { format: { type: 'json_schema', name: 'answer', schema: outputSchema, strict: false } },
    temperature: options.temperature,
    reasoning: options.reasoningEffort && { effort: options.reasoningEffort },
    max_output_tokens: endpoint.maxOutputTokens,
    prompt_cache_key: isOpenAi(endpoint) ? request.cacheKey : undefined,
    store: false,
    include: quirks.has('noReasoning') ? undefined : ['reasoning.encrypted_content'],
  };
};

function itemsOf(message: Message, { provider, phases, breakpoint }: Recipient): Item[] {
  const { role, text } = message;
  switch (role) {
    case 'system': {
      // The provider sets a breakpoint at the prompt's end. This one lets a new conversation reuse the system message.
      const part = { type: 'input_text', text, prompt_cache_breakpoint: { mode: 'explicit' } };
      return [{ type: 'message', role, content: breakpoint ? [part] : text }];
    }
    case 'user': {
      const words = text ? [{ type: 'input_text', text }] : [];
      return [
        {
          type: 'message',
          role,
          content: message.parts.length > 0 ? [...words, ...message.parts.map(inputPart)] : text,
        },
      ];
    }
    case 'assistant': {
      const { calls = [] } = message;
      const reasoning = extrasFor(provider, message)?.items;
      const phase = calls.length > 0 ? 'commentary' : 'final_answer';
      return [
        ...(calls.length > 0 && Array.isArray(reasoning) ? reasoning : []),
        ...(text ? [{ type: 'message', role, content: text, phase: phases ? phase : undefined }] : []),
        ...calls.map(({ id, name, arguments: args }) => ({
          type: 'function_call',
          call_id: id,
          name,
          arguments: args,
        })),
      ];
    }
    case 'tool':
      return [{ type: 'function_call_output', call_id: message.id, output: text }];
  }
}

function inputPart(part: AttachmentPart): object {
  switch (part.type) {
    case 'text':
      return { type: 'input_text', text: part.text };
    case 'image':
      return { type: 'input_image', image_url: dataUrlOf(part), detail: 'auto' };
    case 'pdf':
      return { type: 'input_file', filename: part.name, file_data: dataUrlOf(part) };
  }
}
