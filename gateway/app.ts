// Every route of the gateway, in the order in which a request meets them.

import { Hono, type MiddlewareHandler } from 'hono';
import type { Client } from '../client/client.js';
import { encryptionCodec } from '../client/encryption.js';
import type { Config } from '../protocol/config/index.js';
import { registry } from '../support/metrics.js';
import { aiSdkRoutes } from './adapters/ai-sdk.js';
import { openaiRoutes } from './adapters/openai.js';
import { orchestrateRoutes } from './adapters/orchestrate.js';
import { requireKind } from './auth/access.js';
import { callerOf } from './auth/caller.js';
import { keysOf } from './auth/keys.js';
import { allowOrigins, onlyLocal } from './auth/origins.js';
import { createTokens } from './auth/tokens.js';
import { codecRoutes } from './codec.js';
import type { GatewayEnv } from './context.js';
import { conversationRoutes } from './conversations.js';
import { measure } from './metrics.js';
import { pageRoutes } from './page.js';
import { Problem, problemResponse } from './problem.js';
import { createRates } from './rate-limit.js';
import { sessionRoutes } from './sessions.js';
import { staffRoutes } from './staff.js';

export interface AppOptions {
  client: Client;
  config: Config;
  /** Where the keys are read from. Default: the process's environment. */
  env?: NodeJS.ProcessEnv;
  /** The address of Temporal's UI. The chat page links to it, and it may call the codec. */
  temporalUi?: string;
}

export function createApp(
  { client, config, env = process.env, temporalUi }: AppOptions,
  lifetime: MiddlewareHandler<GatewayEnv>,
) {
  const { origins, codecOrigins } = config.gateway;
  const keys = keysOf(env);
  const tokens = createTokens(keys);
  const { pace, paceSessions } = createRates(config.gateway);
  const backing = { client: client.concealing(config), config, tokens, pace };

  const app = new Hono<GatewayEnv>().onError(problemResponse).use(measure, lifetime, async (c, next) => {
    c.set('caller', await callerOf(c.req, keys, tokens));
    return next();
  });

  // Ahead of the rule on origins, because Temporal's UI is another one.
  if (env.ERRAND_ENCRYPTION_KEY) {
    const uis = temporalUi ? [temporalUi, ...codecOrigins] : codecOrigins;
    app.route('/codec', codecRoutes({ codec: encryptionCodec(env.ERRAND_ENCRYPTION_KEY), uis }));
  }
  if (origins.length > 0) app.use('/v1/*', allowOrigins(origins));
  if (!keys.api) app.use(onlyLocal(origins));
  app.use(paceSessions);

  app.route('/v1/sessions', sessionRoutes(backing));
  app.route('/v1', staffRoutes(backing));
  app.route('/v1/conversations', conversationRoutes(backing));
  app.route('/v1', openaiRoutes(backing));
  app.route('/v1/chat', aiSdkRoutes(backing));
  app.route('/orchestrate', orchestrateRoutes(backing));

  app.get('/healthz', async (c) => {
    await client.ping({ write: true });
    return c.json({ status: 'ok' });
  });
  app.get('/metrics', async (c) => c.body(await registry.metrics(), 200, { 'content-type': registry.contentType }));
  app.get('/openapi.json', async (c) => c.json((await import('./openapi.js')).openApiDocument()));
  app.route('/', pageRoutes({ temporalUi, namespace: env.TEMPORAL_NAMESPACE || undefined }));

  return app.notFound((c) => {
    if (c.req.path.startsWith('/v1/')) requireKind(c.var.caller, 'backend', 'staff');
    return problemResponse(
      new Problem('not_found', `There is no ${c.req.method} here. /openapi.json lists the routes.`),
    );
  });
}
