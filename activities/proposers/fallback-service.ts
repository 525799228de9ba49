// Hands a message that nothing served to a team's own service, such as its document search.
import { z } from 'zod';
import type { Config } from '../../protocol/config/index.js';
import { MAX_TEXT_BYTES } from '../../protocol/names.js';
import { parseJson } from '../../support/json.js';
import { log } from '../../support/log.js';
import type { TurnContext } from '../prompt/turn-context.js';
import { withDeadline } from '../tools/deadline.js';
import { Failure, faultOf } from '../tools/failure.js';
import { type HttpResponse, headerOf, withResponse } from '../tools/http/exchange.js';
import { readBody } from '../tools/http/response.js';

const answerSchema = z.union([
  z.string(),
  z.object({ text: z.string() }).transform(({ text }) => text),
  z.object({ content: z.string() }).transform(({ content }) => content),
]);

async function answerIn(response: HttpResponse): Promise<string> {
  const { statusCode: httpStatus } = response;
  const type = headerOf(response, 'content-type').toLowerCase();
  const isReadable = /^$|json|^text\/(plain|markdown)/.test(type);
  if (httpStatus >= 300 || !isReadable) throw new Failure('invalid', 'It is not an answer.', { httpStatus });
  const body = await readBody(response);
  const answer = type.includes('json') ? answerSchema.safeParse(parseJson(body)).data : body;
  if (answer === undefined) throw new Failure('invalid', 'It has no text.', { httpStatus });
  if (Buffer.byteLength(answer) > MAX_TEXT_BYTES) throw new Failure('too_large', 'It is too long for a reply.');
  return answer.trim();
}

/** The service's answer, or nothing if it has none or fails. */
export async function askFallbackService(
  { url, headers, timeout }: NonNullable<Config['fallback']>,
  { conversationId, messageId, conversation, message, language, signal }: TurnContext,
): Promise<string | undefined> {
  const request = {
    method: 'POST',
    url: new URL(url),
    headers: { ...headers, 'content-type': 'application/json' },
    body: JSON.stringify({ text: message?.text, conversationId, messageId, userId: conversation.owner, language }),
  };
  try {
    const ask = (signal: AbortSignal) => withResponse(request, { signal, alone: true }, answerIn);
    return (await withDeadline({ timeout, cancel: signal }, ask)) || undefined;
  } catch (error) {
    signal.throwIfAborted();
    const { kind, httpStatus } = faultOf(error);
    log.warn({ conversationId, messageId, kind, httpStatus }, 'The fallback service gave no answer');
    return undefined;
  }
}
