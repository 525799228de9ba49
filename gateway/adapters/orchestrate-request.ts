// The request of Bürokratt's /orchestrate contract.
import { decodeHTMLStrict } from 'entities/decode';
import { z } from 'zod';
import type { MessageInput } from '../../client/client.js';
import { idSchema } from '../../protocol/signals.js';
import { recentHistory } from './history.js';

const MAX_CHARACTERS = 10_000;

/** An unclosed one runs to the end, as in a browser, which also keeps the search linear. */
const UNSHOWN = /<!--[\s\S]*?(?:-->|$)|<(script|style)(?:\s[^<>]*)?>[\s\S]*?(?:<\/\1\s*>|$)/gi;
const LINE_TAG = /<\/?(?:br|p|div|li|tr|td|th|h[1-6])(?:[\s/][^<>]*)?>/gi;
/** Only what is shaped like a tag, so that `a < b` and `<ann@example.com>` stay. */
const TAG = /<\/?[a-z][a-z\d-]*(?:[\s/][^<>]*)?>/gi;

export const plainText = (html: string) =>
  decodeHTMLStrict(html.replace(UNSHOWN, '').replace(LINE_TAG, '\n').replace(TAG, ''))
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();

const fits = (text: string) => text.length <= 2 * MAX_CHARACTERS && [...text].length <= MAX_CHARACTERS;
const message = z.string().overwrite(plainText).refine(fits, `must be at most ${MAX_CHARACTERS} characters`);

export const orchestrateSchema = z
  .object({
    chatId: idSchema,
    message,
    authorId: z.literal('').or(idSchema),
    url: z.string(),
    conversationHistory: z.array(z.object({ authorRole: z.enum(['user', 'bot']), message, timestamp: z.string() })),
    environment: z.enum(['production', 'testing']).default('production'),
    connection_id: z.string().nullish(),
  })
  .refine(({ environment, connection_id }) => environment !== 'testing' || connection_id, {
    path: ['connection_id'],
    error: 'is required when the environment is "testing"',
  });

export type OrchestrateRequest = z.infer<typeof orchestrateSchema>;

export const messageOfRequest = ({ message, authorId, conversationHistory }: OrchestrateRequest): MessageInput => ({
  text: message,
  userId: authorId || undefined,
  history: recentHistory(
    conversationHistory.map(({ authorRole, message }) => ({
      role: authorRole === 'bot' ? 'assistant' : 'user',
      text: message,
    })),
  ),
});
