import { createParser } from 'eventsource-parser';
import type { Api, Completion, Output } from './exchange.js';
import { thinkSplitter, withoutUnopenedThoughts } from './think-tags.js';

interface Listeners {
  output?: Output;
  /** Hears of each event, with the characters that the model has produced in it. */
  onProgress?(characters: number): void;
}

/**
 * Turns the bytes of an event stream, split anywhere, into a completion. The SDK's parser would drop the token counts
 * that come with an error.
 */
export function assembler(reader: Api['reader'], { output, onProgress }: Listeners = {}) {
  const completion: Completion = { text: '', reasoning: '', calls: [] };
  const collect = (field: keyof Output) => (delta: string) => {
    completion[field] += delta;
    if (delta) output?.[field](delta);
  };
  const reasoning = collect('reasoning');
  const thinking = thinkSplitter({ text: collect('text'), reasoning });
  let produced = 0;
  const counted = (pass: Output['text']) => (delta: string) => {
    produced += delta.length;
    pass(delta);
  };
  const { read, done } = reader(completion, { text: counted(thinking.text), reasoning: counted(reasoning) });
  const decoder = new TextDecoder();
  const parser = createParser({
    onEvent({ data }) {
      produced = 0;
      let other = 0;
      if (data.startsWith('[DONE]')) done?.();
      else if (data) other = read(JSON.parse(data));
      if (completion.finish) thinking.end();
      onProgress?.(produced + other);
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
