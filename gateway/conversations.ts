// Errand's own API, under /v1/conversations.
import { Hono } from 'hono';
import { z } from 'zod';
import type { MessageInput, Subscription } from '../client/client.js';
import { noSuchConversation } from '../client/errors.js';
import { checkConversationId, parseOrRefuse } from '../client/prepare.js';
import { attachmentSchema, idSchema, messageSchema, signalSchemas } from '../protocol/signals.js';
import { readBody } from './body.js';
import type { Backing, Exchange, GatewayEnv } from './context.js';
import { isOperator, refuseApproverCall, requireKey, requireOperator } from './keys.js';
import { Problem, problemResponse } from './problem.js';
import { dataFrame, streamResponse } from './sse.js';
import { fileSchema, uploadOf } from './uploads.js';

export const messageBodySchema = messageSchema.extend({
  attachments: z
    .array(z.union([fileSchema, attachmentSchema], 'must be {name, mediaType, data}, with the data in base64'))
    .max(20)
    .optional(),
});
export const pageSchema = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  after: z.string().optional().describe('The `next` of the page before.'),
});
export const resumeSchema = z.object({
  after: z.coerce.number().int().nonnegative().optional().describe('As the header Last-Event-ID, which overrides it.'),
});

export function conversationRoutes(backing: Backing) {
  const { client, config, keys, pace } = backing;
  const app = new Hono<GatewayEnv>().onError(problemResponse);
  const waiting = (c: Exchange) => ({ signal: c.var.signal });

  async function readMessage(c: Exchange): Promise<MessageInput> {
    const { attachments, id = idempotencyKeyOf(c), ...message } = await readBody(c, messageBodySchema);
    const channel = message.replyTo?.channel;
    if (channel !== undefined && !Object.hasOwn(config.channels, channel)) {
      const known = Object.keys(config.channels).join(', ') || 'none';
      throw new Problem('malformed', `replyTo.channel: "${channel}" is not configured. The channels are: ${known}.`);
    }
    return { ...message, id, attachments: attachments?.map((file) => ('data' in file ? uploadOf(file) : file)) };
  }

  async function stateOrRefuse(id: string) {
    const state = await client.state(id);
    if (!state) throw noSuchConversation(id);
    return state;
  }

  app.use('/:id/*', (c, next) => {
    requireKey(c, keys);
    checkConversationId(c.req.param('id'));
    return next();
  });

  app.post('/:id/messages', async (c) => {
    const id = c.req.param('id');
    const message = await readMessage(c);
    pace(id, message.userId);
    if (!/\brespond-async\b/i.test(c.req.header('prefer') ?? '')) {
      return c.json(await client.send(id, message, waiting(c)));
    }
    const { messageId } = await client.post(id, message);
    return c.json({ conversationId: id, messageId }, 202, { 'preference-applied': 'respond-async' });
  });

  app.post('/:id/decisions', async (c) => {
    const decision = await readBody(c, signalSchemas.decision);
    if (!isOperator(c, keys)) await refuseApproverCall(client, c.req.param('id'), decision.callId);
    return c.json(await client.decide(c.req.param('id'), decision, waiting(c)));
  });
  app.post('/:id/results', async (c) =>
    c.json(await client.result(c.req.param('id'), await readBody(c, signalSchemas.result), waiting(c))),
  );
  app.post('/:id/notify', async (c) =>
    c.json(await client.notify(c.req.param('id'), await readBody(c, signalSchemas.notify), waiting(c))),
  );
  app.post('/:id/handover', async (c) =>
    c.json(await client.handover(c.req.param('id'), await readBody(c, signalSchemas.handover), waiting(c))),
  );
  app.post('/:id/cancel', async (c) => {
    const payload = await readBody(c, signalSchemas.cancel);
    const turn = await client.start(c.req.param('id'), { name: 'cancel', payload });
    return c.json(await turn.reply(waiting(c)));
  });
  app.post('/:id/settlements', async (c) => {
    requireOperator(c, keys);
    return c.json(await client.settle(c.req.param('id'), await readBody(c, signalSchemas.settle), waiting(c)));
  });

  app.get('/:id', async (c) => c.json(await stateOrRefuse(c.req.param('id'))));

  app.get('/:id/messages', async (c) => {
    const page = await client.transcript(c.req.param('id'), parseOrRefuse(pageSchema, c.req.query()));
    if (page.messages.length === 0) await stateOrRefuse(c.req.param('id'));
    return c.json(page);
  });

  // A trace holds raw results, and text that a guardrail kept from the user.
  app.get('/:id/messages/:messageId/trace', async (c) => {
    requireOperator(c, keys);
    const { id, messageId } = c.req.param();
    const trace = await client.trace(id, parseOrRefuse(idSchema, messageId));
    if (!trace) throw new Problem('not_found', `No turn has handled a message "${messageId}" in this conversation.`);
    return c.json(trace);
  });

  app.get('/:id/events', async (c) => {
    const resume = parseOrRefuse(resumeSchema, { after: c.req.header('last-event-id') || c.req.query('after') });
    const events = await client.events(c.req.param('id'), { ...resume, ...waiting(c) });
    return streamResponse(c, backing, { frames: framesOf(events) });
  });

  return app;
}

/** The header's value is a quoted string by its draft standard, and a bare one in most clients. */
export const idempotencyKeyOf = (c: Exchange) => c.req.header('idempotency-key')?.replace(/^"(.*)"$/, '$1');

async function* framesOf(events: Subscription) {
  // With no data this is no event, but a reader that is cut off before the first one now knows where to resume.
  yield `id: ${events.after}\n\n`;
  for await (const { seq, type, data } of events) yield `id: ${seq}\nevent: ${type}\n${dataFrame(data)}`;
}
