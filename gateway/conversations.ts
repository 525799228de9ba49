// Errand's own API, under /v1/conversations.

import { Hono } from 'hono';
import { z } from 'zod';
import type { MessageInput, Signal, Subscription, Turn } from '../client/client.js';
import { noSuchConversation } from '../client/errors.js';
import { parseOrRefuse } from '../client/prepare.js';
import { attachmentSchema, idSchema, messageSchema, signalSchemas } from '../protocol/signals.js';
import { UsageError } from '../support/errors.js';
import { LONGEST_TIMER_MS } from '../support/within.js';
import { configFor } from './assistant.js';
import { allow, requireConversation } from './auth/access.js';
import { signalFrom } from './auth/acting.js';
import { type Caller, WHY_NOBODY } from './auth/caller.js';
import { eventsFor, replyFor, stateFor } from './auth/shown.js';
import { readBody } from './body.js';
import type { Backing, Exchange, GatewayEnv } from './context.js';
import { Problem, problemResponse } from './problem.js';
import { dataFrame, streamResponse } from './sse.js';
import { fileSchema, uploadOf } from './uploads.js';

const REFUSAL_WAIT_MS = 2000;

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
  const { client, pace } = backing;
  const app = new Hono<GatewayEnv>().onError(problemResponse);
  const idOf = (c: Exchange) => c.req.param('id') ?? '';
  const accepted = (c: Exchange, { messageId }: { messageId: string }) =>
    c.json({ conversationId: idOf(c), messageId }, 202);

  async function replied(c: Exchange, turn: Turn) {
    return c.json(replyFor(c.var.caller, await turn.reply({ signal: c.var.signal })));
  }

  /** The route of a signal whose body is its payload. */
  const relay = (name: Exclude<Signal['name'], 'message'>) => async (c: Exchange) => {
    const payload = await readBody<{ id?: string }>(c, signalSchemas[name]);
    const turn = await client.start(idOf(c), await signed(c, { name, payload } as Signal));
    if (!('at' in payload)) return replied(c, turn);
    // Only a worker can refuse a timed notice. With none at hand, it is safe in Temporal and so accepted all the same.
    const patience = AbortSignal.timeout(REFUSAL_WAIT_MS);
    await turn.reply({ signal: patience }).catch((error: unknown) => {
      if (!patience.aborted) throw error;
    });
    return accepted(c, { messageId: payload.id ?? turn.messageId });
  };

  /** The signal in its caller's name. Not every sender waits for the admission, so what it would refuse is refused here. */
  async function signed(c: Exchange, given: Signal): Promise<Signal> {
    const signal = await signalFrom(client, c.var.caller, idOf(c), given);
    if (signal.name !== 'message' && signal.name !== 'notify') return signal;
    const { assistant, replyTo } = signal.payload;
    const { channels } = await configFor(backing, idOf(c), assistant);
    if (!replyTo || Object.hasOwn(channels, replyTo.channel)) return signal;
    const known = Object.keys(channels).join(', ') || 'none';
    throw new Problem(
      'malformed',
      `replyTo.channel: "${replyTo.channel}" is not configured. The channels are: ${known}.`,
    );
  }

  async function stateOrRefuse(id: string) {
    const state = await client.state(id);
    if (!state) throw noSuchConversation(id);
    return state;
  }

  app.use('/:id/*', allow('backend', 'user', 'staff'), async (c, next) => {
    await requireConversation(client, c.var.caller, idOf(c));
    return next();
  });

  app.post('/:id/messages', allow('backend', 'user'), async (c) => {
    const { attachments, id = idempotencyKeyOf(c), ...rest } = await readBody(c, messageBodySchema);
    const files = attachments?.map((file) => ('data' in file ? uploadOf(file) : file));
    const signal = await signed(c, { name: 'message', payload: { ...rest, id, attachments: files } });
    pace(c.var.caller, idOf(c), rest);
    const waits = !/\brespond-async\b/i.test(c.req.header('prefer') ?? '');
    if (waits) return replied(c, await client.start(idOf(c), signal));
    const posted = await client.post(idOf(c), signal.payload as MessageInput);
    c.header('preference-applied', 'respond-async');
    return accepted(c, posted);
  });

  app.post('/:id/decisions', relay('decision'));
  app.post('/:id/cancel', relay('cancel'));
  app.post('/:id/results', allow('backend', 'user'), relay('result'));
  app.post('/:id/notify', allow('backend', 'staff'), relay('notify'));
  app.post('/:id/handover', allow('backend', 'staff'), relay('handover'));
  app.post('/:id/settlements', allow('staff'), relay('settle'));
  app.post('/:id/acknowledgements', allow('staff'), relay('acknowledge'));

  app.get('/:id', async (c) => c.json(stateFor(c.var.caller, await stateOrRefuse(idOf(c)))));

  app.get('/:id/messages', async (c) => {
    const page = await client.transcript(idOf(c), parseOrRefuse(pageSchema, c.req.query())).catch(blameCursor);
    if (page.messages.length === 0) await stateOrRefuse(idOf(c));
    return c.json(page);
  });

  // A trace holds raw results, and text that a guardrail kept from the user.
  app.get('/:id/messages/:messageId/trace', allow('staff'), async (c) => {
    const messageId = parseOrRefuse(idSchema, c.req.param('messageId'));
    const trace = await client.trace(idOf(c), messageId);
    if (!trace) throw new Problem('not_found', `No turn has handled a message "${messageId}" in this conversation.`);
    return c.json(trace);
  });

  app.get('/:id/events', async (c) => {
    const resume = parseOrRefuse(resumeSchema, { after: c.req.header('last-event-id') || c.req.query('after') });
    const events = await client.events(idOf(c), { ...resume, signal: whileAdmitted(c) });
    return streamResponse(c, backing, { frames: framesOf(c.var.caller, events) });
  });

  async function* framesOf(caller: Caller, events: Subscription) {
    // With no data this is no event, but a reader that is cut off before the first one now knows where to resume.
    yield `id: ${events.after}\n\n`;
    for await (const { seq, type, data } of eventsFor(client, caller, events)) {
      yield `id: ${seq}\nevent: ${type}\n${dataFrame(type === 'reply' ? replyFor(caller, data) : data)}`;
    }
  }

  return app;
}

/** Aborts also when the caller's session expires, or after the 24 days that a timer can count. A reader can resume. */
function whileAdmitted({ var: { caller, signal } }: Exchange): AbortSignal {
  if (!('expiresAt' in caller)) return signal;
  const expiry = new AbortController();
  const expire = () => expiry.abort(new Problem('unauthorized', WHY_NOBODY.expired));
  const timer = setTimeout(expire, Math.min(caller.expiresAt - Date.now(), LONGEST_TIMER_MS)).unref();
  signal.addEventListener('abort', () => clearTimeout(timer));
  return AbortSignal.any([signal, expiry.signal]);
}

/** The store alone can read a cursor, and says with a plain `UsageError` that one is not its own. */
export function blameCursor(error: unknown): never {
  throw error instanceof Error && error.name === UsageError.name ? new Problem('malformed', error.message) : error;
}

/** The header's value is a quoted string by its draft standard, and a bare one in most clients. */
export const idempotencyKeyOf = (c: Exchange) => c.req.header('idempotency-key')?.replace(/^"(.*)"$/, '$1');
