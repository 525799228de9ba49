// The sessions with one MCP server: one for all, or one for each user who has a token of their own. Each is made when
// first needed, and again after it is lost.
import { ProtocolError } from '@modelcontextprotocol/client';
import { LRUCache } from 'lru-cache';
import type { SourceOf } from '../../../../protocol/config/tools.js';
import type { Credentials } from '../../credentials/credentials.js';
import type { Scrub } from '../../credentials/scrub.js';
import { Session, type SessionOptions } from './session.js';

/** One that is pushed out is left to the server, since a call may still be running in it. It holds no socket after that. */
const MAX_SESSIONS = 1000;

export interface Connection {
  get(credentials: Credentials, userId?: string): Promise<Session>;
  close(): Promise<void>;
}

export function connectionTo({ mcp, auth }: SourceOf<'mcp'>, dir: string, scrub: Scrub): Connection {
  const sessions = new LRUCache<string, Promise<Session>>({ max: MAX_SESSIONS });
  // Over stdio, some older servers exit or stay silent when asked what they speak, while a server that has only the
  // current protocol refuses `initialize` at once. So the older opening is tried first.
  let mode: SessionOptions['mode'] = 'url' in mcp ? 'auto' : 'legacy';
  let closed = false;

  async function open(credentials: Credentials): Promise<Session> {
    const options = { mcp, dir, scrub, credentials };
    try {
      return await Session.open({ ...options, mode });
    } catch (error) {
      if (mode === 'auto' || !isRefusal(error)) throw error;
      const session = await Session.open({ ...options, mode: 'auto' });
      mode = 'auto';
      return session;
    }
  }

  async function get(credentials: Credentials, userId?: string): Promise<Session> {
    if (closed) throw new Error('The connection to the server has been closed.');
    const key = auth?.userToken && userId !== undefined ? `user ${userId}` : 'shared';
    const known = sessions.get(key);
    const opening = known ?? open(credentials);
    sessions.set(key, opening);
    const forget = () => sessions.peek(key) === opening && sessions.delete(key);
    const session = await opening.catch((error: unknown) => {
      forget();
      throw error;
    });
    if (!known || (await session.isUsable())) return session;
    forget();
    return get(credentials, userId);
  }

  return {
    get,
    async close() {
      closed = true;
      await Promise.allSettled([...sessions.values()].map(async (session) => (await session).leave()));
    },
  };
}

const isRefusal = (error: unknown): boolean =>
  error instanceof ProtocolError || (error instanceof Error && isRefusal(error.cause));
