// The sessions with one MCP server: one for all, or one for each user who has a token of their own. Each is made when
// first needed, and again after it is lost.
import { Client, SdkHttpError, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { LRUCache } from 'lru-cache';
import type { SourceOf } from '../../../protocol/config/tools.js';
import { messageOf } from '../../../support/errors.js';
import { within } from '../../../support/within.js';
import type { Credentials } from '../credentials/credentials.js';
import type { Scrub } from '../credentials/scrub.js';
import { httpFailure } from '../failure.js';
import { fetchWith } from './mcp-fetch.js';
import { StdioTransport } from './mcp-stdio.js';

const CONNECT_TIMEOUT_MS = 30_000;
const LEAVE_TIMEOUT_MS = 1000;
const KEPT_STDERR_LENGTH = 100_000;
const SHOWN_STDERR_LENGTH = 500;
/** One that is pushed out is left to the server, since a call may still be running in it. It holds no socket after that. */
const MAX_SESSIONS = 1000;

export interface Session {
  client: Client;
  /** What its requests carry. A session outlives a token, so each call sets them. */
  credentials: Credentials;
  /** Set if it was closed over a result past the size limit: the client has no other way to end that call. */
  overflowed: boolean;
  /** The next `get` makes a new session. */
  close(): Promise<void>;
}

export interface Connection {
  get(credentials: Credentials, userId?: string): Promise<Session>;
  close(): Promise<void>;
}

export function connectionTo({ mcp, auth }: SourceOf<'mcp'>, dir: string, scrub: Scrub): Connection {
  const sessions = new LRUCache<string, Promise<Session>>({ max: MAX_SESSIONS });

  async function connect(credentials: Credentials, forget: () => void): Promise<Session> {
    // Over stdio, asking for the newest protocol would start the server twice.
    const mode = 'url' in mcp ? 'auto' : 'legacy';
    const client = new Client({ name: 'errand', version: '1' }, { versionNegotiation: { mode } });
    const session: Session = {
      client,
      credentials,
      overflowed: false,
      close() {
        forget();
        return client.close().catch(() => {});
      },
    };
    function onTooLarge() {
      session.overflowed = true;
      void session.close();
    }
    client.onclose = forget;

    const transport =
      'url' in mcp
        ? new StreamableHTTPClientTransport(new URL(mcp.url), {
            fetch: fetchWith(() => session.credentials, onTooLarge),
          })
        : new StdioTransport({ ...mcp, cwd: dir }, onTooLarge);
    let stderr = '';
    if (transport instanceof StdioTransport) {
      transport.stderr?.on('data', (chunk) => {
        if (stderr.length < KEPT_STDERR_LENGTH) stderr += chunk;
      });
    }
    try {
      await client.connect(transport, { timeout: CONNECT_TIMEOUT_MS });
      return session;
    } catch (error) {
      await session.close();
      // With no body: the calls that wait for this session may have other tokens than the one that it would echo.
      if (error instanceof SdkHttpError) throw httpFailure(error.status, '');
      const said = scrub(stderr).trim().slice(-SHOWN_STDERR_LENGTH);
      throw said ? new Error(`${messageOf(error)}. It said: ${said}`) : error;
    }
  }

  return {
    get(credentials, userId) {
      const key = auth?.userToken && userId !== undefined ? `user ${userId}` : 'shared';
      const connecting: Promise<Session> =
        sessions.get(key) ??
        connect(credentials, () => {
          if (sessions.peek(key) === connecting) sessions.delete(key);
        });
      sessions.set(key, connecting);
      return connecting;
    },
    close: async () => void (await Promise.allSettled([...sessions.values()].map(async (each) => leave(await each)))),
  };
}

/** A server keeps a session over HTTP until it is told that it has ended. */
async function leave({ client: { transport }, close }: Session): Promise<void> {
  const end = () => (transport instanceof StreamableHTTPClientTransport ? transport.terminateSession() : undefined);
  await within({ timeout: LEAVE_TIMEOUT_MS, reason: String }, end).finally(close);
}
