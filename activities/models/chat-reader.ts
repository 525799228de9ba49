// Assembles a Chat Completions stream. The SDK's own assembler drops calls that come without an index.
import { z } from 'zod';
import { toText } from '../../support/json.js';
import { separated } from './call-arguments.js';
import type { Api, Completion, Output } from './exchange.js';
import { failureOf, ModelFailure } from './failure.js';
import { sumOf } from './tokens.js';

const text = z.string().nullish();
const count = z.number().nullish();

const fragmentSchema = z.object({
  index: count,
  id: text,
  function: z.object({ name: text, arguments: z.unknown().optional() }).nullish(),
  extra_content: z.unknown().optional(),
});
const detailSchema = z.looseObject({ type: text, index: count, text, summary: text, signature: text });
const partSchema = z.object({ text, thinking: z.array(z.object({ text })).nullish() });
const deltaSchema = z.object({
  content: z.union([text, z.array(partSchema)]),
  refusal: text,
  reasoning: text,
  reasoning_content: text,
  reasoning_details: z.array(detailSchema).nullish(),
  extra_content: z.unknown().optional(),
  tool_calls: z.array(fragmentSchema).nullish(),
});
const chunkSchema = z.object({
  choices: z.array(z.object({ delta: deltaSchema.nullish(), finish_reason: text })).nullish(),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      total_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
      cache_creation_input_tokens: count,
    })
    .nullish(),
  error: z.unknown().optional(),
});

type Delta = z.infer<typeof deltaSchema>;
type Detail = z.infer<typeof detailSchema>;
type Fragment = z.infer<typeof fragmentSchema>;
type Call = Completion['calls'][number];

export const chatReader: Api['reader'] = (completion, output) => {
  const calls: Call[] = [];
  const callsByIndex = new Map<number, Call>();
  let refused = false;

  function read(event: unknown): number {
    const { choices, usage, error } = chunkSchema.parse(event);
    if (usage?.prompt_tokens) {
      const input = usage.prompt_tokens;
      // xAI counts reasoning in the total alone.
      const generated = Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - input);
      const details = usage.prompt_tokens_details;
      // LiteLLM passes Anthropic's name for it on.
      const cacheWrite = details?.cache_write_tokens ?? usage.cache_creation_input_tokens ?? 0;
      completion.tokens = { input, output: generated, cached: details?.cached_tokens ?? 0, cacheWrite };
    }
    if (error) throw failureOf({ error });
    const { delta, finish_reason: reason } = choices?.[0] ?? {};
    if (delta) {
      refused ||= Boolean(delta.refusal);
      addReasoning(completion, delta, output);
      addText(completion, delta, output);
      for (const fragment of delta.tool_calls ?? []) addFragment(calls, callsByIndex, fragment);
    }
    if (reason) completion.finish = refused ? 'refusal' : finishOf(reason);
    completion.calls = completion.finish ? calls.flatMap(apart) : calls;
    return sumOf(delta?.tool_calls ?? [], ({ function: part }) => (part?.name ?? '').length + pieceOf(part).length);
  }

  // Some servers give no finish reason. A stream that was cut has no `[DONE]` either.
  function done(): void {
    completion.finish ??= refused ? 'refusal' : 'stop';
    completion.calls = calls.flatMap(apart);
  }
  return { read, done };
};

function finishOf(reason: string): Completion['finish'] {
  if (/length|max_tokens/i.test(reason)) return 'length';
  if (/content_filter|safety|refusal/i.test(reason)) return 'filtered';
  if (/error|abort|malformed|insufficient/i.test(reason)) throw new ModelFailure('transient', 'the model broke off');
  return 'stop';
}

function addText(completion: Completion, { content, refusal }: Delta, output: Output): void {
  if (refusal) output.text(refusal);
  if (typeof content === 'string') output.text(content);
  else {
    for (const part of content ?? []) {
      output.text(part.text ?? '');
      for (const thought of part.thinking ?? []) {
        output.reasoning(thought.text ?? '');
        completion.extras = { thinking: completion.reasoning };
      }
    }
  }
}

/** Reasoning is kept under the name that it came by, which is how its provider wants it back. */
function addReasoning(completion: Completion, delta: Delta, output: Output): void {
  const keep = (data: object) => {
    completion.extras = { ...completion.extras, ...data };
  };
  output.reasoning(delta.reasoning_content || delta.reasoning || '');
  if (delta.reasoning_content != null) keep({ reasoning_content: completion.reasoning });
  else if (delta.reasoning) keep({ reasoning: completion.reasoning });
  if (delta.extra_content) keep({ extra_content: delta.extra_content });
  for (const detail of delta.reasoning_details ?? []) {
    const details = (completion.extras?.reasoning_details ?? []) as Detail[];
    addDetail(details, detail);
    keep({ reasoning_details: details });
  }
}

/** A signature covers its whole block of text, so the block's pieces must be joined. */
function addDetail(details: Detail[], next: Detail): void {
  const last = details.at(-1);
  const field = next.type === 'reasoning.summary' ? 'summary' : 'text';
  if (!last || last.type !== next.type || last.index !== next.index || next.type === 'reasoning.encrypted') {
    details.push(next);
    return;
  }
  last[field] = (last[field] ?? '') + (next[field] ?? '');
  if (next.signature) last.signature = next.signature;
}

const pieceOf = (part: Fragment['function']) => toText(part?.arguments ?? '');

/** Fragments join by index, else by id. Some servers give all calls the same of both, or none. */
function addFragment(calls: Call[], byIndex: Map<number, Call>, fragment: Fragment): void {
  const { index, id, extra_content } = fragment;
  const name = fragment.function?.name;
  let call = index == null ? (calls.findLast((known) => id && known.id === id) ?? calls.at(-1)) : byIndex.get(index);
  const isOther = name && call?.name && (name !== call.name || (id ? id !== call.id : index == null));
  if (!call || isOther) {
    call = { name: '', arguments: '' };
    calls.push(call);
  }
  if (index != null) byIndex.set(index, call);
  if (id) call.id ??= id;
  if (name) call.name = name;
  call.arguments += pieceOf(fragment.function);
  if (extra_content) call.extras ??= { extra_content };
}

/** A signature belongs to the first of the calls that came as one. */
const apart = ({ extras, ...call }: Call): Call[] =>
  separated(call.arguments).map((json, at) => ({ ...call, arguments: json, ...(at === 0 && extras && { extras }) }));
