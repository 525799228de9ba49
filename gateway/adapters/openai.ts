// OpenAI's Chat Completions protocol, with Errand in the model's place.

import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { assistantNames } from '../../protocol/config/assistants.js';
import type { StoredEvent } from '../../protocol/events.js';
import type { Reply } from '../../protocol/reply.js';
import { assistantIn } from '../assistant.js';
import { allow } from '../auth/access.js';
import { readBody } from '../body.js';
import type { Backing, GatewayEnv } from '../context.js';
import { idempotencyKeyOf } from '../conversations.js';
import { type Problem, problemOf } from '../problem.js';
import { DONE_FRAME, dataFrame, streamResponse } from '../sse.js';
import { createAppender } from './appender.js';
import { type CompletionRequest, completionSchema, messageOfCompletion } from './openai-request.js';

const CONVERSATION_HEADER = 'x-conversation-id';

export function openaiRoutes(backing: Backing) {
  const { client, config, pace, tokens } = backing;
  const app = new Hono<GatewayEnv>().onError(errorResponse);

  app.get('/models', allow('backend'), (c) => {
    const data = assistantNames(config).map((id) => ({ id, object: 'model', created: 0, owned_by: 'errand' }));
    return c.json({ object: 'list', data });
  });

  app.post('/chat/completions', allow('backend'), async (c) => {
    const request = await readBody(c, completionSchema);
    const payload = {
      ...messageOfCompletion(request),
      assistant: assistantIn(config, request.model),
      id: idempotencyKeyOf(c),
    };
    // A retry under the same key must find the same conversation.
    const conversationId = c.req.header(CONVERSATION_HEADER) || (payload.id ? tokens.idOf(payload) : randomUUID());
    pace(c.var.caller, conversationId, payload);
    const turn = await client.start(conversationId, { name: 'message', payload });

    const head = { id: `chatcmpl-${turn.messageId}`, created: Math.floor(Date.now() / 1000), model: request.model };
    const headers = { [CONVERSATION_HEADER]: conversationId };
    const waiting = { signal: c.var.signal };
    if (request.stream) {
      return streamResponse(c, backing, { headers, frames: chunksOf(head, request, turn.events(waiting)) });
    }

    const reply = await turn.reply(waiting);
    const message = { role: 'assistant', content: contentOf(reply), refusal: null };
    const choices = [{ index: 0, message, logprobs: null, finish_reason: finishOf(reply) }];
    return c.json({ ...head, object: 'chat.completion', choices, usage: usageOf(reply), errand: reply }, 200, headers);
  });

  return app;
}

async function* chunksOf(head: object, request: CompletionRequest, events: AsyncIterable<StoredEvent>) {
  const chunk = (rest: object) => dataFrame({ ...head, object: 'chat.completion.chunk', ...rest });
  const choices = (delta: object, finish: string | null = null) => [{ index: 0, delta, finish_reason: finish }];
  // JSON is sent once it has passed its schema, since a second attempt after the first would not parse.
  const isJson = (request.response_format?.type ?? 'text') !== 'text';
  const append = createAppender();

  yield chunk({ choices: choices({ role: 'assistant', content: '' }) });
  try {
    for await (const event of events) {
      const content = isJson ? event.type === 'reply' && contentOf(event.data) : append(event);
      if (content) yield chunk({ choices: choices({ content }) });
      if (event.type !== 'reply') continue;
      yield chunk({ choices: choices({}, finishOf(event.data)), errand: event.data });
      if (request.stream_options?.include_usage) yield chunk({ choices: [], usage: usageOf(event.data) });
    }
  } catch (error) {
    yield dataFrame(errorOf(problemOf(error)));
  }
  yield DONE_FRAME;
}

const contentOf = ({ text, output }: Reply) => (output === undefined ? text : JSON.stringify(output));

function finishOf({ kind, stopReason }: Reply) {
  if (kind === 'blocked') return 'content_filter';
  return stopReason === 'length' ? 'length' : 'stop';
}

const usageOf = ({ usage: { inputTokens, outputTokens } }: Reply) => ({
  prompt_tokens: inputTokens,
  completion_tokens: outputTokens,
  total_tokens: inputTokens + outputTokens,
});

const errorOf = ({ message, status, code }: Problem) => ({
  error: { message, type: status >= 500 ? 'server_error' : 'invalid_request_error', param: null, code },
});

function errorResponse(error: unknown): Response {
  const problem = problemOf(error);
  // These clients retry with no idempotency key. Only after a 429 is it sure that no turn has begun.
  const headers = { ...problem.headers, 'x-should-retry': `${problem.status === 429}` };
  return Response.json(errorOf(problem), { status: problem.status, headers });
}
