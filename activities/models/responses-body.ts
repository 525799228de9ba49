// A request in the form of the Responses API. Nothing is stored at the provider, so reasoning travels encrypted.

import { arrange, dataUrlOf, type Message } from './arrange.js';
import type { AttachmentPart } from './attachment-parts.js';
import { isOpenAi, providerOf } from './client.js';
import { type Api, extrasFor } from './exchange.js';

type Item = Record<string, unknown>;

export const responsesBody: Api['body'] = (endpoint, request, quirks) => {
  const { tools, outputSchema } = request;
  const options = { ...endpoint, ...request.options };
  const provider = providerOf(endpoint);
  const items = arrange(request, quirks.has('oneSystem')).flatMap((message) => itemsOf(message, provider));
  // Strict is the default here, and it would make every parameter required.
  const functions = tools.map((tool) => ({ type: 'function', ...tool, strict: false }));
  const offered = [...functions, ...(options.hostedTools ?? [])];
  const forced = tools.length === 1 ? { type: 'function', name: tools[0]?.name } : 'required';
  return {
    model: endpoint.name,
    input: withoutRepeats(items),
    tools: offered.length > 0 ? offered : undefined,
    tool_choice: request.mustCall && !quirks.has('noForcedCall') ? forced : undefined,
    text: outputSchema && { format: { type: 'json_schema', name: 'answer', schema: outputSchema, strict: false } },
    temperature: options.temperature,
    reasoning: options.reasoningEffort && { effort: options.reasoningEffort },
    max_output_tokens: endpoint.maxOutputTokens,
    prompt_cache_key: isOpenAi(endpoint) ? request.cacheKey : undefined,
    store: false,
    include: quirks.has('noReasoning') ? undefined : ['reasoning.encrypted_content'],
  };
};

/** A call that waited is shown again with the reasoning that began it, and an item's id may occur only once. */
function withoutRepeats(items: Item[]): Item[] {
  const seen = new Set<unknown>();
  return items.filter(({ id }) => id === undefined || (!seen.has(id) && seen.add(id)));
}

function itemsOf(message: Message, provider: string): Item[] {
  const { role, text } = message;
  switch (role) {
    case 'system':
      return [{ role, content: text }];
    case 'user': {
      const words = text ? [{ type: 'input_text', text }] : [];
      return [{ role, content: message.parts.length > 0 ? [...words, ...message.parts.map(inputPart)] : text }];
    }
    case 'assistant': {
      const { calls = [] } = message;
      const reasoning = extrasFor(provider, message)?.items;
      return [
        ...(calls.length > 0 && Array.isArray(reasoning) ? reasoning : []),
        ...(text ? [{ role, content: text }] : []),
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
