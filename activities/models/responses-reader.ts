// Assembles a stream of the Responses API: text from its deltas, all else from its finished items.
import { z } from 'zod';
import type { Api, Completion } from './exchange.js';
import { failureOf } from './failure.js';

const text = z.string().nullish();

const itemSchema = z.looseObject({
  type: z.string(),
  call_id: text,
  name: text,
  arguments: z.unknown().optional(),
  encrypted_content: text,
  content: z.array(z.looseObject({ type: text, text, refusal: text })).nullish(),
});
const responseSchema = z.object({
  output: z.array(itemSchema).nullish(),
  error: z.unknown().optional(),
  incomplete_details: z.object({ reason: text }).nullish(),
  usage: z
    .object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      input_tokens_details: z.object({ cached_tokens: z.number().optional() }).nullish(),
    })
    .nullish(),
});
const eventSchema = z.object({
  type: text,
  delta: z.unknown().optional(),
  item: itemSchema.nullish(),
  response: responseSchema.nullish(),
  error: z.unknown().optional(),
});

type Item = z.infer<typeof itemSchema>;

export const responsesReader: Api['reader'] = (completion, output) => {
  const finished: Item[] = [];
  let streamed = false;
  return (event) => {
    const { type, delta, item, response, error } = eventSchema.parse(event);
    if (response?.usage) {
      const { input_tokens, output_tokens, input_tokens_details } = response.usage;
      completion.tokens = { input: input_tokens, output: output_tokens, cached: input_tokens_details?.cached_tokens };
    }
    if (error || type === 'error' || type === 'response.failed') {
      throw failureOf({ error: error ?? response?.error ?? event });
    }
    switch (type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        streamed = true;
        return output.text(String(delta));
      case 'response.reasoning_text.delta':
      case 'response.reasoning_summary_text.delta':
        return output.reasoning(String(delta));
      case 'response.output_item.done':
        if (item) finished.push(item);
        return;
      case 'response.completed':
      case 'response.incomplete': {
        const items = finished.length > 0 ? finished : (response?.output ?? []);
        const parts = items.flatMap((done) => (done.type === 'message' ? (done.content ?? []) : []));
        if (!streamed) output.text(parts.map((part) => part.text ?? part.refusal ?? '').join(''));
        addItems(completion, items);
        completion.finish = parts.some(({ refusal }) => refusal) ? 'refusal' : 'stop';
        if (type === 'response.incomplete') {
          completion.finish = response?.incomplete_details?.reason === 'content_filter' ? 'filtered' : 'length';
        }
      }
    }
  };
};

function addItems(completion: Completion, items: Item[]): void {
  completion.calls = items
    .filter(({ type }) => type === 'function_call')
    .map((call) => ({ name: call.name ?? '', arguments: String(call.arguments ?? '') }));
  const reasoning = items.filter(
    (item) => item.type === 'reasoning' && (item.encrypted_content || item.content?.length),
  );
  if (reasoning.length > 0) completion.extras = { items: reasoning };
}
