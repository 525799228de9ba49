// Assembles a stream of the Responses API: text from its deltas, all else from its finished items.
import { z } from 'zod';
import { textOf, toText } from '../../support/json.js';
import type { Api, Completion, Output } from './exchange.js';
import { failureOf } from './failure.js';

const text = z.string().nullish();
const count = z.number().nullish();

const itemSchema = z.looseObject({
  type: z.string(),
  phase: text,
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
      input_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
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
  let [streamed, inCommentary] = [false, false];

  function read(event: unknown): number {
    const { type, delta, item, response, error } = eventSchema.parse(event);
    if (response?.usage) {
      const { input_tokens, output_tokens, input_tokens_details: details } = response.usage;
      const cache = { cached: details?.cached_tokens ?? 0, cacheWrite: details?.cache_write_tokens ?? 0 };
      completion.tokens = { input: input_tokens, output: output_tokens, ...cache };
    }
    if (error || type === 'error' || type === 'response.failed') {
      throw failureOf({ error: error ?? response?.error ?? event });
    }
    const piece = textOf(delta);
    switch (type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        if (inCommentary) return piece.length;
        streamed = true;
        output.text(piece);
        return 0;
      case 'response.reasoning_text.delta':
      case 'response.reasoning_summary_text.delta':
        output.reasoning(piece);
        return 0;
      case 'response.output_item.added':
        inCommentary = item?.phase === 'commentary';
        return 0;
      case 'response.output_item.done':
        if (item) finished.push(item);
        // Hidden reasoning and hosted tools show their progress only so.
        return 1;
      case 'response.completed':
      case 'response.incomplete':
        addItems(completion, finished.length > 0 ? finished : (response?.output ?? []), streamed ? undefined : output);
        if (type === 'response.incomplete') {
          completion.finish = response?.incomplete_details?.reason === 'content_filter' ? 'filtered' : 'length';
        }
        return 0;
      default:
        return piece.length;
    }
  }
  return { read };
};

/** `output` is given if no text has been streamed. Commentary is the text only of a response that has no other. */
function addItems(completion: Completion, items: Item[], output?: Output): void {
  const messages = items.filter(({ type }) => type === 'message');
  const answers = messages.filter(({ phase }) => phase !== 'commentary');
  const partsOf = ({ content }: Item) => content ?? [];
  const wordsOf = (message: Item) => partsOf(message).map((part) => part.text ?? part.refusal ?? '');
  output?.text((answers.length > 0 ? answers : messages).map((message) => wordsOf(message).join('')).join('\n\n'));
  completion.finish = messages.flatMap(partsOf).some(({ refusal }) => refusal) ? 'refusal' : 'stop';
  completion.calls = items
    .filter(({ type }) => type === 'function_call')
    .map((call) => ({ name: call.name ?? '', arguments: toText(call.arguments ?? '') }));
  const reasoning = items.filter(
    (item) => item.type === 'reasoning' && (item.encrypted_content || item.content?.length),
  );
  if (reasoning.length > 0) completion.extras = { items: reasoning };
  if (messages.some(({ phase }) => phase)) completion.extras = { ...completion.extras, phased: true };
}
