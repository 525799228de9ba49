import { createParser } from 'eventsource-parser';
import type { Api, Completion, Output } from './exchange.js';
import { thinkSplitter, withoutUnopenedThoughts } from './think-tags.js';

/**
 * Turns the bytes of an event stream, split anywhere, into a completion. The SDK's parser would drop the token counts
 * that come with an error.
 */
export function assembler(reader: Api['reader'], { output, onEvent }: { output?: Output; onEvent?(): void } = {}) {
  const completion: Completion = { text: '', reasoning: '', calls: [] };
  const collect = (field: keyof Output) => (delta: string) => {
    completion[field] += delta;
    if (delta) output?.[field](delta);
  };
  const reasoning = collect('reasoning');
  const thinking = thinkSplitter({ text: collect('text'), reasoning });
  const read = reader(completion, { text: thinking.text, reasoning });
  const decoder = new TextDecoder();
  const parser = createParser({
    onEvent({ data }) {
      if (data && !data.startsWith('[DONE]')) read(JSON.parse(data));
      if (completion.finish) thinking.end();
      onEvent?.();
    },
  });
  return {
    completion,
    feed: (bytes: Uint8Array) => parser.feed(decoder.decode(bytes, { stream: true })),
    /** Some servers leave out the blank line after their last event. */
    end() {
      parser.feed('\n\n');
      completion.text = withoutUnopenedThoughts(completion.text);
    },
  };
}
