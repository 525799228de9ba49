// Hands a message that nothing served to a team's own service, such as its document search.
import { z } from 'zod';
import type { Config } from '../../protocol/config/index.js';
import { MAX_TEXT_BYTES } from '../../protocol/names.js';
import { log } from '../../support/log.js';
import type { Turn } from '../propose/proposer.js';

/** Room for the sources and scores that a search service sends beside its answer. */
const MAX_BODY_BYTES = 1024 * 1024;

const answerSchema = z.union([
  z.string(),
  z.object({ text: z.string() }).transform(({ text }) => text),
  z.object({ content: z.string() }).transform(({ content }) => content),
]);

/** Says what was wrong with a response without repeating any of it. */
class BadAnswer extends Error {}

async function answerIn(response: Response): Promise<string> {
  const type = response.headers.get('content-type') ?? '';
  if (!response.ok || type.includes('html')) throw new BadAnswer(`HTTP ${response.status} ${type}`);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new BadAnswer(`over ${MAX_BODY_BYTES} bytes`);
    chunks.push(chunk);
  }
  const body = new TextDecoder().decode(Buffer.concat(chunks));
  const answer = type.includes('json') ? answerSchema.parse(JSON.parse(body)) : body;
  if (Buffer.byteLength(answer) > MAX_TEXT_BYTES) throw new BadAnswer(`text over ${MAX_TEXT_BYTES} bytes`);
  return answer.trim();
}

/** The service's answer, or nothing if it has none or fails. */
export async function askFallbackService(
  { url, headers, timeout }: NonNullable<Config['fallback']>,
  { conversationId, messageId, conversation, message, language, signal }: Turn,
): Promise<string | undefined> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body: JSON.stringify({ text: message?.text, conversationId, messageId, userId: conversation.owner, language }),
      // A redirect could carry the message and the headers to another host.
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(timeout)]),
    });
    return (await answerIn(response)) || undefined;
  } catch (error) {
    signal.throwIfAborted();
    const cause = error instanceof BadAnswer ? error.message : (error as Error).name;
    log.warn({ conversationId, messageId, cause }, 'The fallback service gave no answer');
    return undefined;
  }
}
