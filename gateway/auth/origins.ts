// Which sites' pages may call the gateway.
import { isIPv4 } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import type { GatewayEnv } from '../context.js';
import { Problem } from '../problem.js';

export const isLoopback = (host: string) =>
  ['localhost', '::1', '[::1]'].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith('127.'));

export const allowOrigins = (origins: string[]) =>
  cors({ origin: origins, allowMethods: ['GET', 'POST'], exposeHeaders: ['retry-after'], maxAge: 7200 });

/**
 * For a gateway with no API key, which trusts whoever is on the machine. A page of another site is not: `Origin` gives
 * it away, and `Host` does if the site points its own name at loopback. A listed site may still bring a user's session.
 */
export const onlyLocal =
  (origins: string[]): MiddlewareHandler<GatewayEnv> =>
  (c, next) => {
    const { host = '', origin } = c.env.incoming.headers;
    const { kind } = c.var.caller;
    const isOwn = origin === undefined || origin === `http://${host}`;
    const mayCall = isOwn || (origins.includes(origin) && (kind === 'user' || kind === 'nobody'));
    if (mayCall && isLoopback(host.replace(/:\d+$/, ''))) return next();
    const detail =
      'Without ERRAND_API_KEY, only this machine may call, and a site in `gateway.origins` with a session.';
    throw new Problem('foreign_origin', detail);
  };
