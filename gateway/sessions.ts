// POST /v1/sessions: a backend lets a user's browser in, or the operator a staff member's.
import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { z } from 'zod';
import { parseOrRefuse } from '../client/prepare.js';
import { duration } from '../protocol/config/duration.js';
import { idSchema, messageSchema } from '../protocol/signals.js';
import { childOf } from '../support/json.js';
import { configFor } from './assistant.js';
import { allow, requireKind, requireOwner } from './auth/access.js';
import type { Session } from './auth/tokens.js';
import { readJson } from './body.js';
import type { Backing, GatewayEnv } from './context.js';
import { Problem } from './problem.js';

/** Common proxies refuse a header line past 8 KiB. */
const MAX_TOKEN_BYTES = 8000;
const YEAR_MS = 365 * 86_400_000;

const ttl = duration.refine((ms) => ms > 0 && ms <= YEAR_MS, 'must be above 0 and at most 365d').prefault('1h');

const userSchema = z.strictObject({
  userId: idSchema,
  conversationId: idSchema.optional(),
  assistant: messageSchema.shape.assistant,
  context: messageSchema.shape.context,
  ttl,
});
const staffSchema = z.strictObject({ staff: idSchema, ttl });

export const sessionRequestSchema = z.union([userSchema, staffSchema]);
export const sessionSchema = z.object({
  token: z.string(),
  conversationId: z.string().optional(),
  expiresAt: z.iso.datetime(),
});

export function sessionRoutes(backing: Backing) {
  const { client, tokens } = backing;

  async function issue(session: Session, ttlMs: number) {
    const { token, expiresAt } = await tokens.issue(session, ttlMs);
    if (token.length > MAX_TOKEN_BYTES) {
      throw new Problem('too_large', 'context: a session has room for about 4 KiB, as its token must fit in a header.');
    }
    return { token, expiresAt: new Date(expiresAt).toISOString() };
  }

  return new Hono<GatewayEnv>().post('/', allow('backend'), async (c) => {
    const body = await readJson(c);
    c.header('cache-control', 'no-store');
    if (childOf(body, 'staff') !== undefined) {
      requireKind(c.var.caller);
      const { staff, ttl } = parseOrRefuse(staffSchema, body);
      return c.json(await issue({ kind: 'staff', name: staff }, ttl));
    }
    const { ttl, conversationId = randomUUID(), ...user } = parseOrRefuse(userSchema, body);
    requireOwner(await client.owner(conversationId), user.userId);
    // Also where none is named, or the session's `context` would go to whichever assistant has the conversation later.
    const { assistant } = await configFor(backing, conversationId, user.assistant);
    return c.json({ ...(await issue({ kind: 'user', conversationId, ...user, assistant }, ttl)), conversationId });
  });
}
