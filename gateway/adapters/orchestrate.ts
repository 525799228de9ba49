// Bürokratt's /orchestrate contract, so that its callers need no change.

import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { z } from 'zod';
import { parseOrRefuse } from '../../client/prepare.js';
import type { StoredEvent } from '../../protocol/events.js';
import { type Reply, replySchema } from '../../protocol/reply.js';
import { assistantIn } from '../assistant.js';
import { requireKind } from '../auth/access.js';
import { readJson } from '../body.js';
import type { Backing, GatewayEnv } from '../context.js';
import { type Problem, problemOf, problemResponse } from '../problem.js';
import { rateLimit, userKey } from '../rate-limit.js';
import { dataFrame, SSE_HEADERS, streamResponse } from '../sse.js';
import { createAppender } from './appender.js';
import { type OrchestrateRequest, orchestrateSchema } from './orchestrate-request.js';
import { eventsInTime, sharedTurns } from './orchestrate-turns.js';

const MAX_BODY_BYTES = 10 * 1024 * 1024;
const END = 'END';
const SORRY = 'Sorry, something went wrong. Please try again in a moment.';

const namedSchema = z.object({ chatId: z.string() }).catch({ chatId: 'unknown' });

export const orchestratedSchema = z.object({
  chatId: z.string(),
  llmServiceActive: z.boolean(),
  questionOutOfLLMScope: z.boolean(),
  inputGuardFailed: z.boolean(),
  content: z.string(),
  buttons: replySchema.shape.buttons.unwrap().nullable(),
});

export function orchestrateRoutes(backing: Backing) {
  const { client, pace } = backing;
  const { open, streamsPerMinute, tokensPerMinute } = backing.config.gateway.orchestrate;
  const spendRequest = rateLimit(streamsPerMinute, 'requests');
  const spendTokens = rateLimit(tokensPerMinute, 'tokens');
  const join = sharedTurns(backing);
  const senderOf = ({ connection_id, authorId, chatId }: OrchestrateRequest) => ({
    assistant: assistantIn(backing.config, connection_id),
    userId: authorId || chatId,
  });
  const app = new Hono<GatewayEnv>().onError(errorResponse);

  app.use((c, next) => {
    if (!open || c.var.caller.kind !== 'nobody') requireKind(c.var.caller, 'backend');
    return next();
  });

  app.post('/', async (c) => {
    const request = parseOrRefuse(orchestrateSchema, await readJson(c, MAX_BODY_BYTES));
    const { reply } = join(request, () => pace(c.var.caller, request.chatId, senderOf(request)));
    return c.json(orchestrated(await reply, request));
  });

  app.post('/stream', async (c) => {
    let chatId = 'unknown';
    try {
      const body = await readJson(c, MAX_BODY_BYTES);
      chatId = namedSchema.parse(body).chatId;
      const request = parseOrRefuse(orchestrateSchema, body);
      const { accepted } = join(request, () => {
        const sender = senderOf(request);
        pace(c.var.caller, chatId, sender);
        spendRequest(userKey(sender));
        spendTokens(userKey(sender), Math.ceil(request.message.length / 4));
      });
      const turn = await accepted;
      const hasEnded = async () => (await client.trace(chatId, turn.messageId)) !== undefined;
      return streamResponse(c, backing, { frames: framesOf(chatId, eventsInTime(turn, c.var.signal), hasEnded) });
    } catch (error) {
      const problem = problemOf(error);
      // The relay shows nothing of a response that is not 2xx, so only a refusal of the caller itself has a status.
      const status = problem.status === 403 || problem.status === 429 ? problem.status : 200;
      const headers = { ...SSE_HEADERS, ...problem.headers };
      return new Response(framesFor(chatId, apologyFor(problem)) + frame(chatId, { content: END }), {
        status,
        headers,
      });
    }
  });

  return app;
}

function errorResponse(error: unknown): Response {
  const problem = problemOf(error);
  if (problem.code !== 'malformed' && problem.code !== 'too_large') return problemResponse(problem);
  return Response.json({ error: problem.message, error_id: randomUUID(), type: 'validation_error' }, { status: 422 });
}

const orchestrated = (reply: Reply, { message }: OrchestrateRequest): z.infer<typeof orchestratedSchema> => ({
  chatId: reply.conversationId,
  llmServiceActive: reply.kind !== 'error',
  // By the contract an empty message is no question, and so not out of scope.
  questionOutOfLLMScope: reply.kind === 'fallback' && message !== '',
  inputGuardFailed: reply.kind === 'blocked' && reply.stopReason !== 'output_guardrail',
  content: reply.text,
  buttons: reply.buttons?.length ? reply.buttons : null,
});

/** This text reaches an end user, who has no use for the address of Temporal. */
const apologyFor = ({ status, message }: Problem) => (status >= 500 ? SORRY : message);

async function* framesOf(chatId: string, events: AsyncIterable<StoredEvent>, hasEnded: () => Promise<boolean>) {
  const append = createAppender();
  let sent = false;
  try {
    for await (const event of events) {
      // The relay skips a frame with no text, so the last text of a turn waits for the reply, and carries its buttons.
      if (event.type === 'delta' && (await hasEnded())) continue;
      const buttons = event.type === 'reply' && event.data.buttons?.length ? event.data.buttons : undefined;
      const text = append(event) || (buttons ? ' ' : '');
      if (text) yield framesFor(chatId, text, buttons);
      sent ||= text !== '';
    }
  } catch (error) {
    yield framesFor(chatId, (sent ? '\n\n' : '') + apologyFor(problemOf(error)));
  }
  yield frame(chatId, { content: END });
}

/** A piece that is exactly END would end the stream early, so it goes in two. */
const framesFor = (chatId: string, content: string, buttons?: Reply['buttons']) =>
  content === END
    ? frame(chatId, { content: 'EN', buttons }) + frame(chatId, { content: 'D' })
    : frame(chatId, { content, buttons });

const frame = (chatId: string, payload: object) =>
  dataFrame({ chatId, payload, timestamp: `${Date.now()}`, sentTo: [] });
