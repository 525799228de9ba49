// The connection to one MCP server. It is made when first needed, and again after it is lost.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { SourceOf } from '../../../protocol/config/tools.js';
import { messageOf } from '../../../support/errors.js';
import type { CredentialSource } from '../credentials/credentials.js';
import { MAX_RESULT_BYTES } from '../failure.js';
import { fetchWith } from './mcp-fetch.js';

const CONNECT_TIMEOUT_MS = 30_000;
const KEPT_STDERR_LENGTH = 100_000;
const SHOWN_STDERR_LENGTH = 500;

export interface Session {
  client: Client;
  /** Set if it was closed over a result past the size limit: the client has no other way to end that call. */
  overflowed: boolean;
  /** The next `get` makes a new session. */
  close(): Promise<void>;
}

export interface Connection {
  get(): Promise<Session>;
  close(): Promise<void>;
}

export function connectionTo({ mcp }: SourceOf<'mcp'>, dir: string, credentials: CredentialSource): Connection {
  let current: Promise<Session> | undefined;

  async function connect(forget: () => void): Promise<Session> {
    // Over stdio, asking for the newest protocol would start the server twice.
    const mode = 'url' in mcp ? 'auto' : 'legacy';
    const client = new Client({ name: 'errand', version: '1' }, { versionNegotiation: { mode } });
    const session: Session = {
      client,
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
    client.onerror = ({ message }) => message.startsWith('ReadBuffer exceeded') && onTooLarge();

    const transport =
      'url' in mcp
        ? new StreamableHTTPClientTransport(new URL(mcp.url), { fetch: fetchWith(credentials, onTooLarge) })
        : new StdioClientTransport({ ...mcp, cwd: dir, stderr: 'pipe', maxBufferSize: MAX_RESULT_BYTES });
    let stderr = '';
    if (transport instanceof StdioClientTransport) {
      transport.stderr?.on('data', (chunk) => {
        if (stderr.length < KEPT_STDERR_LENGTH) stderr += chunk;
      });
    }
    try {
      await client.connect(transport, { timeout: CONNECT_TIMEOUT_MS });
      return session;
    } catch (error) {
      await session.close();
      const said = credentials.scrub(stderr).trim().slice(-SHOWN_STDERR_LENGTH);
      throw said ? new Error(`${messageOf(error)}. It said: ${said}`) : error;
    }
  }

  return {
    get() {
      const connecting: Promise<Session> =
        current ??
        connect(() => {
          if (current === connecting) current = undefined;
        });
      current = connecting;
      return connecting;
    },
    close: async () => current?.then((session) => session.close()).catch(() => {}),
  };
}
