// The connection to one MCP server. It is made when first needed, and again after it is lost.
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Agent, fetch, type RequestInit as UndiciInit } from 'undici';
import type { SourceOf } from '../../../protocol/config/tools.js';
import { messageOf } from '../../../support/errors.js';
import type { CredentialSource } from '../credentials/credentials.js';
import { httpFailure, MAX_RESULT_BYTES, tooLarge, unsent } from '../failure.js';
import { withCredentials } from '../http/send.js';

const CONNECT_TIMEOUT_MS = 30_000;
const KEPT_STDERR_LENGTH = 100_000;
const SHOWN_STDERR_LENGTH = 500;

export interface Connection {
  get(): Promise<Client>;
  /** Ends the connection. The next `get` makes a new one. */
  drop(): Promise<void>;
}

export function connectionTo({ mcp }: SourceOf<'mcp'>, dir: string, credentials: CredentialSource): Connection {
  let current: Promise<Client> | undefined;

  async function connect(onLost: () => void): Promise<Client> {
    // Over stdio, asking for the newest protocol would start the server twice.
    const mode = 'url' in mcp ? 'auto' : 'legacy';
    const client = new Client({ name: 'errand', version: '1' }, { versionNegotiation: { mode } });
    let stderr = '';
    let transport: Transport;
    if ('url' in mcp)
      transport = new StreamableHTTPClientTransport(new URL(mcp.url), { fetch: fetchWith(credentials) });
    else {
      const child = new StdioClientTransport({ ...mcp, cwd: dir, stderr: 'pipe', maxBufferSize: MAX_RESULT_BYTES });
      child.stderr?.on('data', (chunk) => {
        if (stderr.length < KEPT_STDERR_LENGTH) stderr += chunk;
      });
      transport = child;
    }
    try {
      await client.connect(transport, { timeout: CONNECT_TIMEOUT_MS });
    } catch (error) {
      onLost();
      await client.close();
      const said = credentials.scrub(stderr).trim().slice(-SHOWN_STDERR_LENGTH);
      throw said ? new Error(`${messageOf(error)}. It said: ${said}`) : error;
    }
    client.onclose = onLost;
    return client;
  }

  return {
    get() {
      const connecting: Promise<Client> =
        current ??
        connect(() => {
          if (current === connecting) current = undefined;
        });
      current = connecting;
      return connecting;
    },
    async drop() {
      const dropped = current;
      current = undefined;
      await dropped?.then((client) => client.close()).catch(() => {});
    },
  };
}

/** No connection is kept, so a call is never lost to one that the server had just closed. */
const dispatcher = new Agent({ pipelining: 0, headersTimeout: 0, bodyTimeout: 0 });

function fetchWith(credentials: CredentialSource) {
  return async (address: string | URL, init: RequestInit = {}): Promise<Response> => {
    const request = { url: new URL(address), headers: Object.fromEntries(new Headers(init.headers)) };
    const { url, headers } = withCredentials(request, await credentials.get({}));
    const response = await fetch(url, { ...(init as UndiciInit), headers, dispatcher, redirect: 'manual' }).catch(
      (error: Error) => {
        const cause = error.cause as NodeJS.ErrnoException | undefined;
        const neverConnected = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/.test(cause?.code ?? '');
        throw neverConnected ? unsent(cause) : error;
      },
    );
    const { status } = response;
    if ((status >= 300 && status < 400) || status === 429 || status === 503) {
      await response.body?.cancel();
      throw httpFailure(status, '', response.headers.get('retry-after') ?? '');
    }
    return new Response(response.body?.pipeThrough(sizeLimit()), { status, headers: [...response.headers] });
  };
}

function sizeLimit() {
  let size = 0;
  return new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_RESULT_BYTES) throw tooLarge();
      controller.enqueue(chunk);
    },
  });
}
