// Which routes and conversations a caller may reach.
import type { MiddlewareHandler } from 'hono';
import type { Client } from '../../client/client.js';
import { RefusedError } from '../../client/errors.js';
import { checkConversationId } from '../../client/prepare.js';
import { otherAssistant } from '../../protocol/refusal.js';
import type { GatewayEnv } from '../context.js';
import { Problem } from '../problem.js';
import { type Caller, WHY_NOBODY } from './caller.js';

type Kind = Exclude<Caller['kind'], 'operator' | 'nobody'>;

/** Lets these kinds of caller through, and the operator. */
export const allow =
  (...kinds: Kind[]): MiddlewareHandler<GatewayEnv> =>
  (c, next) => {
    requireKind(c.var.caller, ...kinds);
    return next();
  };

export function requireKind(caller: Caller, ...kinds: Kind[]): void {
  if (caller.kind === 'nobody') throw new Problem('unauthorized', WHY_NOBODY[caller.why]);
  if (caller.kind === 'operator' || kinds.includes(caller.kind)) return;
  if (caller.kind === 'backend') {
    throw new Problem('operator_only', 'This needs ERRAND_OPERATOR_KEY as the bearer token.');
  }
  throw new Problem('outside_session', `A ${caller.kind} session cannot do this.`);
}

/** A user's session reaches its own conversation, and that only while no other user or assistant has it. */
export async function requireConversation(client: Client, caller: Caller, conversationId: string): Promise<void> {
  checkConversationId(conversationId);
  if (caller.kind !== 'user') return;
  if (caller.conversationId !== conversationId) {
    throw new Problem('outside_session', 'The session is for another conversation.');
  }
  requireOwner(await client.owner(conversationId), caller.userId);
  const refusal = caller.assistant && otherAssistant(await client.assistant(conversationId), caller.assistant);
  if (refusal) throw new RefusedError(refusal);
}

export function requireOwner(owner: string | undefined, userId: string): void {
  if (owner !== undefined && owner !== userId) {
    throw new Problem('not_owner', 'This conversation belongs to another user.');
  }
}
