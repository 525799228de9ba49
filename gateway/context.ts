import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { Client } from '../client/client.js';
import type { Config } from '../protocol/config/index.js';
import type { Keys } from './keys.js';

export interface GatewayEnv {
  Bindings: HttpBindings;
  /** `signal` aborts when the caller leaves or the gateway stops. */
  Variables: { signal: AbortSignal };
}

export type Exchange = Context<GatewayEnv>;

/** What every door is built from. */
export interface Backing {
  client: Client;
  config: Config;
  keys: Keys;
  /** Counts a message against its sender's rate, and throws if it is one too many. */
  pace(conversationId: string, userId: string | undefined): void;
}
