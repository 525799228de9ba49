// Who may call what: the two keys and, where there is none, the rule that callers are on this machine.
import { hash, timingSafeEqual } from 'node:crypto';
import { isIPv4 } from 'node:net';
import type { Context } from 'hono';
import type { Client } from '../client/client.js';
import { Problem } from './problem.js';

export interface Keys {
  api?: string;
  operator?: string;
}

export const keysOf = (env: NodeJS.ProcessEnv): Keys => ({
  api: env.ERRAND_API_KEY?.trim() || undefined,
  operator: env.ERRAND_OPERATOR_KEY?.trim() || undefined,
});

/** Compares digests, so that the time taken shows neither a key's characters nor its length. */
export const isKey = (given: string | undefined, key: string | undefined) =>
  given !== undefined &&
  key !== undefined &&
  timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', key, 'buffer'));

export const bearerOf = (c: Context) => c.env.incoming.headers.authorization?.match(/^Bearer +(.+)$/i)?.[1];

export function requireKey(c: Context, { api, operator }: Keys) {
  if (!api || isKey(bearerOf(c), api) || isKey(bearerOf(c), operator)) return;
  throw new Problem('unauthorized', 'Send the API key in the header "Authorization: Bearer <key>".');
}

export const isOperator = (c: Context, { api, operator }: Keys) => (!api && !operator) || isKey(bearerOf(c), operator);

export function requireOperator(c: Context, keys: Keys) {
  if (!isOperator(c, keys)) throw new Problem('operator_only', 'This needs ERRAND_OPERATOR_KEY as the bearer token.');
}

/** For callers who speak for the user: `by` is only their word, so they cannot decide in an approver's place. */
export async function refuseApproverCall(client: Client, conversationId: string, callId: string) {
  const wait = (await client.state(conversationId))?.pending.find((pending) => pending.callId === callId);
  if (wait?.waitingFor !== 'approver') return;
  throw new Problem('operator_only', "An approver's decision goes to …/decisions, with ERRAND_OPERATOR_KEY.");
}

export const isLoopback = (host: string) =>
  ['localhost', '::1', '[::1]'].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith('127.'));

/** Keeps other sites' pages out. `Origin` gives them away, and `Host` does if they point their own name at loopback. */
export function requireLocal(c: Context) {
  const { host = '', origin } = c.env.incoming.headers;
  if (isLoopback(host.replace(/:\d+$/, '')) && (origin === undefined || origin === `http://${host}`)) return;
  throw new Problem('foreign_origin', 'Without ERRAND_API_KEY, only this machine and the chat page may call.');
}
