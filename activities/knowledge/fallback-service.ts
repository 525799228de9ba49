// Hands a message that nothing served to a team's own service, such as its document search.
import { z } from 'zod';
import type { Config } from '../../protocol/config/index.js';
import { MAX_TEXT_BYTES } from '../../protocol/names.js';
import { log } from '../../support/log.js';
import type { Turn } from '../propose/proposer.js';
import { type HttpResponse, headerOf, withResponse } from '../tools/http/exchange.js';
import { readBody } from '../tools/http/response.js';

const answerSchema = z.union([
  z.string(),
  z.object({ text: z.string() }).transform(({ text }) => text),
  z.object({ content: z.string() }).transform(({ content }) => content),
]);

/** Says what was wrong with a response without repeating any of it. */
class BadAnswer extends Error {}

async function answerIn(response: HttpResponse): Promise<string> {
  const type = headerOf(response, 'content-type');
  const isReadable = /^$|json|^text\/(plain|markdown)/i.test(type);
  if (response.statusCode >= 300 || !isReadable) throw new BadAnswer(`HTTP ${response.statusCode} ${type}`);
  const body = await readBody(response);
  const answer = /json/i.test(type) ? answerSchema.parse(JSON.parse(body)) : body;
  if (Buffer.byteLength(answer) > MAX_TEXT_BYTES) throw new BadAnswer(`text over ${MAX_TEXT_BYTES} bytes`);
  return answer.trim();
}

/** The service's answer, or nothing if it has none or fails. */
export async function askFallbackService(
  { url, headers, timeout }: NonNullable<Config['fallback']>,
  { conversationId, messageId, conversation, message, language, signal }: Turn,
): Promise<string | undefined> {
  const request = {
    method: 'POST',
    url: new URL(url),
    headers: { ...headers, 'content-type': 'application/json' },
    body: JSON.stringify({ text: message?.text, conversationId, messageId, userId: conversation.owner, language }),
  };
  try {
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(timeout)]);
    return (await withResponse(request, { signal: deadline, alone: true }, answerIn)) || undefined;
  } catch (error) {
    signal.throwIfAborted();
    const cause = error instanceof BadAnswer ? error.message : (error as Error).name;
    log.warn({ conversationId, messageId, cause }, 'The fallback service gave no answer');
    return undefined;
  }
}
