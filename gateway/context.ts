import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { Client } from '../client/client.js';
import type { Config } from '../protocol/config/index.js';
import type { Caller } from './auth/caller.js';
import type { Tokens } from './auth/tokens.js';

export interface GatewayEnv {
  Bindings: HttpBindings;
  /** `signal` aborts when the caller leaves or the gateway stops. */
  Variables: { signal: AbortSignal; caller: Caller };
}

export type Exchange = Context<GatewayEnv>;

/** What the routes and every adapter are built from. */
export interface Backing {
  client: Client;
  config: Config;
  tokens: Tokens;
  /** Counts a message against its sender's rate, and throws if it is one too many. */
  pace(caller: Caller, conversationId: string, sender: { assistant?: string; userId?: string }): void;
}
