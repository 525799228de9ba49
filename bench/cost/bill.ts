// What a provider with a prefix cache bills for a conversation's input.
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { type ChatMessage, type ChatRequest, wholeContentOf } from '../../test/support/chat-wire.js';

export interface Bill {
  requests: number;
  /** Tokens that the conversation's previous request began with too. */
  cached: number;
  uncached: number;
  /** The part of `uncached` that all conversations share: the first request's tools and system message. */
  shared: number;
  /** Requests that did not begin with the whole of the one before. */
  breaks: number;
}

export const NO_BILL: Bill = { requests: 0, cached: 0, uncached: 0, shared: 0, breaks: 0 };

/** A chat template's marks around one message. */
const FRAME_TOKENS = 4;

const sizes = new Map<string, number>();

function tokensIn(blocks: string[]): number {
  for (const block of blocks) if (!sizes.has(block)) sizes.set(block, encode(block).length + FRAME_TOKENS);
  return blocks.reduce((sum, block) => sum + (sizes.get(block) ?? 0), 0);
}

const blockOf = (message: ChatMessage) =>
  [wholeContentOf(message), ...(message.tool_calls ?? []).map(({ function: call }) => call.name + call.arguments)].join(
    '',
  );

/** The cache holds whole messages: one that differs anywhere is paid for in full, with all that follows it. */
export function withConversation(before: Bill, requests: ChatRequest[]): Bill {
  const bill = { ...before, requests: before.requests + requests.length };
  let previous: string[] = [];
  for (const { tools, messages } of requests) {
    const blocks = [JSON.stringify(tools ?? []), ...messages.map(blockOf)];
    const firstChange = previous.findIndex((block, index) => block !== blocks[index]);
    const kept = firstChange < 0 ? previous.length : firstChange;
    if (previous.length === 0) bill.shared += tokensIn(blocks.slice(0, 2));
    if (firstChange >= 0) bill.breaks++;
    bill.cached += tokensIn(blocks.slice(0, kept));
    bill.uncached += tokensIn(blocks.slice(kept));
    previous = blocks;
  }
  return bill;
}

/** In units of one uncached token. A cached one costs a tenth at OpenAI and Anthropic, and writing one a quarter more. */
export const PRICINGS = {
  'cached at 0.1': ({ cached, uncached }: Bill) => 0.1 * cached + uncached,
  'and written at 1.25': ({ cached, uncached }: Bill) => 0.1 * cached + 1.25 * uncached,
  'and the system message cached already': ({ cached, uncached, shared }: Bill) =>
    0.1 * (cached + shared) + 1.25 * (uncached - shared),
};
