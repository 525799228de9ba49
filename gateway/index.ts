// The HTTP server: where it may listen, and how it stops.

import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import { UnavailableError } from '../client/errors.js';
import type { Config } from '../protocol/config/index.js';
import { messageOf, UsageError } from '../support/errors.js';
import { type AppOptions, createApp } from './app.js';
import { keysOf } from './auth/keys.js';
import { isLoopback } from './auth/origins.js';
import type { GatewayEnv } from './context.js';

/** Longer than the idle time of common load balancers, which otherwise reuse a connection as it closes. */
const KEEP_ALIVE_MS = 65_000;
const LAST_WORDS_MS = 500;

export interface GatewayOptions extends AppOptions {
  /** 0 takes a free one. */
  port: number;
  /** Default 127.0.0.1. Any but a loopback address needs `ERRAND_API_KEY`. */
  host?: string;
}

export interface Gateway {
  url: string;
  /** Later requests get this configuration, and rate limits count anew. Open requests and streams go on. */
  reload(config: Config): void;
  /** Ends streams and answers waiting callers 503. Their turns go on. */
  stop(): Promise<void>;
}

export async function startGateway({ port, host = '127.0.0.1', ...options }: GatewayOptions): Promise<Gateway> {
  if (!isLoopback(host) && !keysOf(options.env ?? process.env).api) {
    throw new UsageError(`Listening on ${host} would let anyone in. Set ERRAND_API_KEY, or listen on 127.0.0.1.`);
  }

  const exchanges = new Set<AbortController>();
  const lifetime: MiddlewareHandler<GatewayEnv> = (c, next) => {
    const exchange = new AbortController();
    exchanges.add(exchange);
    c.set('signal', exchange.signal);
    c.env.outgoing.once('close', () => {
      exchanges.delete(exchange);
      if (!c.env.outgoing.writableFinished) exchange.abort(new UnavailableError('The caller has left.'));
    });
    return next();
  };

  let app = createApp(options, lifetime);
  // A worker or the user's own program may share this process, and needs the platform's `Request` and `Response`.
  const listener = getRequestListener((request, env) => app.fetch(request, env), { overrideGlobalObjects: false });
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  await listen(server, host, port);

  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    reload(config) {
      app = createApp({ ...options, config }, lifetime);
    },
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const exchange of exchanges) exchange.abort(new UnavailableError('The gateway is stopping.'));
      const timer = setTimeout(() => server.closeAllConnections(), LAST_WORDS_MS);
      await closed;
      clearTimeout(timer);
    },
  };
}

async function listen(server: Server, host: string, port: number) {
  try {
    await once(server.listen({ host, port, backlog: 4096 }), 'listening');
  } catch (cause) {
    const inUse = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const message = inUse
      ? `Port ${port} is in use. Stop what is using it, or choose another with --port.`
      : `Cannot listen on ${host}:${port}: ${messageOf(cause)}`;
    throw new UsageError(message, { cause });
  }
}
