// The Chat Completions wire, from the server's side: what it refuses, and how it frames an answer.
import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { respond } from './http.js';

export interface ChatMessage {
  role: string;
  content?: string | { text?: string }[] | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  tools?: { function: { name: string; description?: string; parameters?: Record<string, unknown> } }[];
  tool_choice?: unknown;
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  [key: string]: unknown;
}

/** One response of the model. */
export interface Move {
  /** A list gives the exact deltas. */
  text?: string | string[];
  /** `args` as a string is sent as it is, valid JSON or not. */
  calls?: { name: string; args: unknown }[];
  /** An HTTP error in place of an answer. */
  error?: { status: number; code: string; headers?: Record<string, string> };
  /** Awaited before the first byte: milliseconds, or a promise that the test resolves. */
  wait?: number | Promise<unknown>;
  /** Milliseconds after each delta of text. */
  pace?: number;
  /** Closes the connection after the text, with no finish reason. */
  cut?: boolean;
  finishReason?: string;
  /** More fields of the message, such as `refusal` or `reasoning_content`. */
  fields?: Record<string, unknown>;
  usage?: { prompt_tokens: number; completion_tokens: number };
}

export const wholeContentOf = ({ content }: ChatMessage) =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text ?? '').join('');

/** A message's text without Errand's notes. */
export const contentOf = (message: ChatMessage) =>
  wholeContentOf(message).replace(/(\n\n)?<errand>.*?<\/errand>/gs, '');

const MAY_FOLLOW: Record<string, string[]> = { user: ['system', 'assistant'], assistant: ['user', 'tool'] };

/** Why OpenAI, or a server with a strict chat template, would answer 400, if it would. */
export function objectionTo({ messages, tools, tool_choice }: ChatRequest): string | undefined {
  const names = (tools ?? []).map((tool) => tool.function?.name).filter((name) => name !== undefined);
  if (!messages?.length) return 'messages is empty';
  if (tools && (tools.length === 0 || tools.length > 128)) return 'tools must hold 1 to 128 entries';
  if (tool_choice !== undefined && !tools) return 'tool_choice needs tools';
  const unfit = names.find((name, index) => !/^[A-Za-z0-9_-]{1,64}$/.test(name) || names.indexOf(name) < index);
  if (unfit !== undefined) return `the tool name "${unfit}" is malformed or repeated`;

  let owed: string[] = [];
  for (const [index, { role, tool_calls, tool_call_id = '' }] of messages.entries()) {
    if (role === 'tool' && !owed.includes(tool_call_id)) return `messages[${index}] is the result of no call before it`;
    if (role !== 'tool' && owed.length > 0) break;
    const before = messages[index - 1]?.role;
    if (before && role !== 'tool' && !MAY_FOLLOW[role]?.includes(before))
      return `messages[${index}]: ${role} after ${before}`;
    if (tool_calls?.length === 0) return `messages[${index}].tool_calls is empty`;
    owed = role === 'tool' ? owed.filter((id) => id !== tool_call_id) : (tool_calls ?? []).map(({ id }) => id);
  }
  return owed.length > 0 ? `no tool message follows ${owed.join(', ')}` : undefined;
}

export async function play(move: Move, request: ChatRequest, response: ServerResponse): Promise<void> {
  await (typeof move.wait === 'number' ? sleep(move.wait, undefined, { ref: false }) : move.wait);
  if (move.error) {
    const { status, code, headers } = move.error;
    return respond(response, status, { error: { message: code, type: code, param: null, code } }, headers);
  }

  const deltas = typeof move.text === 'string' ? move.text.split(/(?<= )/) : (move.text ?? []);
  const calls = move.calls?.map(({ name, args }) => ({
    id: `call_${randomUUID().slice(0, 8)}`,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  }));
  const finish_reason = move.finishReason ?? (calls ? 'tool_calls' : 'stop');
  const tokens = move.usage ?? { prompt_tokens: 100, completion_tokens: 10 };
  const usage = { ...tokens, total_tokens: tokens.prompt_tokens + tokens.completion_tokens };
  const envelope = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: request.model };

  if (!request.stream) {
    if (move.cut) return void response.destroy();
    const message = { role: 'assistant', content: deltas.join('') || null, tool_calls: calls, ...move.fields };
    const choices = [{ index: 0, message, finish_reason }];
    return respond(response, 200, { ...envelope, object: 'chat.completion', choices, usage });
  }

  const sendChunk = (chunk: object) =>
    response.write(`data: ${JSON.stringify({ ...envelope, object: 'chat.completion.chunk', ...chunk })}\n\n`);
  const sendDelta = (delta: object) => sendChunk({ choices: [{ index: 0, delta, finish_reason: null }] });
  response.setHeader('content-type', 'text/event-stream');
  sendDelta({ role: 'assistant', ...move.fields });
  const began = performance.now();
  for (const [index, content] of deltas.entries()) {
    sendDelta({ content });
    // By the clock, so that a busy machine does not make the model slower.
    const early = began + (index + 1) * (move.pace ?? 0) - performance.now();
    if (early > 0) await sleep(early);
  }
  if (move.cut) return void response.end();
  for (const [index, call] of (calls ?? []).entries()) {
    sendDelta({ tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: '' } }] });
    sendDelta({ tool_calls: [{ index, function: { arguments: call.function.arguments } }] });
  }
  sendChunk({ choices: [{ index: 0, delta: {}, finish_reason }] });
  if (request.stream_options?.include_usage) sendChunk({ choices: [], usage });
  response.end('data: [DONE]\n\n');
}
