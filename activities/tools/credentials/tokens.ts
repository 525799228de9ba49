// Bearer tokens: one for the whole source by OAuth client credentials, or one for each user.
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Auth } from '../../../protocol/config/credentials.js';
import { parseJson } from '../../../support/json.js';
import { withDeadline } from '../deadline.js';
import { Failure, httpFailure } from '../failure.js';
import { type HttpRequest, withResponse } from '../http/exchange.js';
import { readBody } from '../http/response.js';
import { type Scrub, scrubberOf } from './scrub.js';

const MAX_USERS = 10_000;
const FETCH_TIMEOUT_MS = 10_000;
/** For a token that does not say. Short, so that a user who has lost their access soon has lost it here too. */
const DEFAULT_LIFETIME_S = 300;
/** The part of its lifetime for which a token is used, so that none expires on its way. */
const USABLE_PART = 0.9;

export interface Token {
  value: string;
  expiresAt: number;
  scrub: Scrub;
}

type Tokens = (request: { userId?: string; refused?: Token }) => Promise<Token>;
type FetchToken = (userId: string, options: { refresh: boolean; signal: AbortSignal }) => Promise<Token>;

export const basicHeader = (username: string, password: string) =>
  `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;

/** An MCP server accepts only tokens that were issued for it, so the request for one names it as the `resource`. */
export function tokensOf({ oauth, userToken }: Auth, mcpUrl?: string): Tokens | undefined {
  if (oauth) {
    const request = oauthRequest({ resource: mcpUrl && resourceOf(mcpUrl), ...oauth });
    const shared = cached((_, { signal }) => requestToken(request, signal));
    return ({ refused }) => shared({ refused });
  }
  if (!userToken) return undefined;
  const byUser = cached(async (userId, options) => {
    if (typeof userToken === 'object') {
      const headers = { ...userToken.headers, 'content-type': 'application/json' };
      const body = JSON.stringify({ userId, refresh: options.refresh });
      return requestToken({ method: 'POST', url: new URL(userToken.url), headers, body }, options.signal);
    }
    // The function's own error is not passed on, as nobody knows what secrets it quotes.
    const failed = new Failure('unavailable', 'The userToken function threw an error.', { transient: true });
    return tokenFrom({ token: await (async () => userToken(userId, options))().catch(() => Promise.reject(failed)) });
  });
  return async (request) => {
    if (request.userId === undefined) throw new Failure('unauthorized', 'This tool needs a user who is signed in.');
    return byUser(request);
  };
}

/** Callers that need the same token share one request for it, which is why no caller's signal can end that. */
function cached(fetchToken: FetchToken): Tokens {
  const tokens = new LRUCache<string, Promise<Token>>({ max: MAX_USERS });
  return async ({ userId = '', refused }) => {
    const known = tokens.get(userId);
    const token = await known;
    if (token && token !== refused && Date.now() < token.expiresAt) return token;
    const newer = tokens.get(userId);
    if (newer && newer !== known) return newer;
    const refresh = refused !== undefined;
    const next = withDeadline({ timeout: FETCH_TIMEOUT_MS }, (signal) => fetchToken(userId, { refresh, signal }));
    tokens.set(userId, next);
    next.catch(() => tokens.delete(userId));
    return next;
  };
}

/** The server's canonical URI. The query is left out, as it may hold a key. */
function resourceOf(mcpUrl: string): string {
  const { origin, pathname } = new URL(mcpUrl);
  return pathname === '/' ? origin : origin + pathname;
}

function oauthRequest(oauth: NonNullable<Auth['oauth']>) {
  const { tokenUrl, clientId, clientSecret, scope, audience, resource, clientAuth } = oauth;
  const inBody = clientAuth === 'body';
  const body = new URLSearchParams({
    grant_type: 'client_credentials',
    ...(scope && { scope }),
    ...(audience && { audience }),
    ...(resource && { resource }),
    ...(inBody && { client_id: clientId, client_secret: clientSecret }),
  }).toString();
  const headers = {
    'content-type': 'application/x-www-form-urlencoded',
    accept: 'application/json',
    ...(!inBody && { authorization: basicHeader(encodeURIComponent(clientId), encodeURIComponent(clientSecret)) }),
  };
  return { method: 'POST', url: new URL(tokenUrl), headers, body };
}

function requestToken(request: HttpRequest, signal: AbortSignal): Promise<Token> {
  return withResponse(request, { signal, alone: true }, async (response) => {
    if (response.statusCode < 300) return tokenFrom(parseJson(await readBody(response), Number));
    // The body is left out: a token service's errors can hold tokens.
    const { transient } = httpFailure(response.statusCode, '').fault;
    const detail = `The token service answered HTTP ${response.statusCode}.`;
    throw new Failure(transient ? 'unavailable' : 'unauthorized', detail, { transient });
  });
}

const tokenText = z
  .string()
  .trim()
  .regex(/^[!-~]+$/)
  .optional();
const answerSchema = z.object({
  access_token: tokenText,
  token: tokenText,
  expires_in: z.coerce.number().positive().catch(DEFAULT_LIFETIME_S),
});

function tokenFrom(answer: unknown): Token {
  const { data } = answerSchema.safeParse(answer);
  const value = data?.access_token ?? data?.token;
  if (!data || !value) throw new Failure('unauthorized', 'No token was issued for this call.');
  return { value, expiresAt: Date.now() + data.expires_in * 1000 * USABLE_PART, scrub: scrubberOf([value]) };
}
