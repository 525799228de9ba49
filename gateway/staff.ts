// What staff see across conversations, under /v1.
import { Hono } from 'hono';
import { z } from 'zod';
import { checkConversationId, parseOrRefuse } from '../client/prepare.js';
import { duration } from '../protocol/config/duration.js';
import { stateSchema } from '../protocol/reply.js';
import { idSchema } from '../protocol/signals.js';
import { listedCallSchema } from '../protocol/staff.js';
import { allow } from './auth/access.js';
import type { Backing, Exchange, GatewayEnv } from './context.js';
import { blameCursor, pageSchema } from './conversations.js';

const name = idSchema.optional();

export const conversationsQuery = z.strictObject({
  attention: z.stringbool().optional().describe('With `true`, those that need a person, the longest waiting first.'),
  id: name,
  user: name,
  assistant: name,
  phase: stateSchema.shape.phase.optional(),
  ...pageSchema.shape,
});
export const callsQuery = z.strictObject({
  status: listedCallSchema.shape.status.optional(),
  tool: name,
  conversation: name,
  assistant: name,
  ...pageSchema.shape,
});
export const statsQuery = z.strictObject({ since: duration.prefault('7d'), assistant: name });

/** A form sends a field that was left blank as `user=`, which is no filter. */
const queryOf = <Output>(c: Exchange, schema: z.ZodType<Output>) =>
  parseOrRefuse(schema, Object.fromEntries(Object.entries(c.req.query()).filter(([, value]) => value !== '')));

export function staffRoutes({ client: { staff } }: Backing) {
  return new Hono<GatewayEnv>()
    .get('/conversations', allow('staff'), async (c) => {
      const { user, ...filter } = queryOf(c, conversationsQuery);
      return c.json(await staff.conversations({ ...filter, userId: user }).catch(blameCursor));
    })
    .get('/calls', allow('staff'), async (c) => {
      const { conversation, ...filter } = queryOf(c, callsQuery);
      return c.json(await staff.calls({ ...filter, conversationId: conversation }).catch(blameCursor));
    })
    .get('/stats', allow('staff'), async (c) => {
      const { since, assistant } = queryOf(c, statsQuery);
      return c.json(await staff.stats({ since: Math.max(0, Date.now() - since), assistant }));
    })
    .post('/conversations/:id/pushes/dismiss', allow('staff'), async (c) => {
      checkConversationId(c.req.param('id'));
      return c.json({ dismissed: await staff.dismissPushes(c.req.param('id')) });
    });
}
