// Bürokratt's /orchestrate contract, so that its callers need no change.
import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { z } from 'zod';
import { parseOrRefuse } from '../../client/prepare.js';
import { type Reply, replySchema } from '../../protocol/reply.js';
import { readJson } from '../body.js';
import type { Backing, GatewayEnv } from '../context.js';
import { requireKey } from '../keys.js';
import { type Problem, problemOf, problemResponse } from '../problem.js';
import { rateLimit } from '../rate-limit.js';
import { dataFrame, SSE_HEADERS, streamResponse } from '../sse.js';
import { type OrchestrateRequest, orchestrateSchema } from './orchestrate-request.js';
import { replyUnlessSilent, sharedTurns } from './orchestrate-turns.js';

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
  const { keys, pace } = backing;
  const { open, streamsPerMinute, tokensPerMinute } = backing.config.gateway.orchestrate;
  const spendRequest = rateLimit(streamsPerMinute, 'requests');
  const spendTokens = rateLimit(tokensPerMinute, 'tokens');
  const join = sharedTurns(backing);
  const app = new Hono<GatewayEnv>().onError(errorResponse);

  app.use((c, next) => {
    if (!open) requireKey(c, keys);
    return next();
  });

  app.post('/', async (c) => {
    const request = parseOrRefuse(orchestrateSchema, await readJson(c, MAX_BODY_BYTES));
    const { reply } = join(request, () => pace(request.chatId, request.authorId));
    return c.json(orchestrated(await reply, request));
  });

  app.post('/stream', async (c) => {
    let chatId = 'unknown';
    try {
      const body = await readJson(c, MAX_BODY_BYTES);
      chatId = namedSchema.parse(body).chatId;
      const request = parseOrRefuse(orchestrateSchema, body);
      const { accepted, reply } = join(request, () => {
        pace(chatId, request.authorId);
        spendRequest(request.authorId || chatId);
        spendTokens(request.authorId || chatId, Math.ceil(request.message.length / 4));
      });
      const turn = await accepted;
      const replied = () => Promise.race([reply, replyUnlessSilent(turn, c.var.signal)]);
      return streamResponse(c, backing, { frames: framesWhenReady(chatId, replied) });
    } catch (error) {
      const problem = problemOf(error);
      // The relay shows nothing of a response that is not 2xx, so only a refusal of the caller itself has a status.
      const status = problem.status === 403 || problem.status === 429 ? problem.status : 200;
      const headers = { ...SSE_HEADERS, ...problem.headers };
      return new Response(framesOf(chatId, apologyFor(problem)), { status, headers });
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

type Content = Pick<Reply, 'text' | 'buttons'>;

/** This text reaches an end user, who has no use for the address of Temporal. */
const apologyFor = ({ status, message }: Problem): Content => ({ text: status >= 500 ? SORRY : message });

/** A piece cannot be taken back, so nothing is sent before the reply is committed. */
async function* framesWhenReady(chatId: string, replied: () => Promise<Reply>) {
  yield framesOf(chatId, await replied().catch((error: unknown) => apologyFor(problemOf(error))));
}

function framesOf(chatId: string, { text, buttons }: Content): string {
  // A piece that is exactly END would end the stream early.
  const [first, ...rest] = text === END ? ['EN', 'D'] : [text];
  const payloads = [
    { content: first, buttons: buttons?.length ? buttons : undefined },
    ...[...rest, END].map((content) => ({ content })),
  ];
  return payloads.map((payload) => dataFrame({ chatId, payload, timestamp: `${Date.now()}`, sentTo: [] })).join('');
}
