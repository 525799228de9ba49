// One session with an MCP server. Over stdio, that is the life of one process.
import { Client, SdkHttpError, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { SourceOf } from '../../../../protocol/config/tools.js';
import { messageOf } from '../../../../support/errors.js';
import { LONGEST_TIMER_MS, within } from '../../../../support/within.js';
import type { Credentials } from '../../credentials/credentials.js';
import type { Scrub } from '../../credentials/scrub.js';
import { faultOf, httpFailure, unsent } from '../../failure.js';
import { fetchWith } from './fetch.js';
import { StdioTransport } from './stdio.js';

const CONNECT_TIMEOUT_MS = 30_000;
const LEAVE_TIMEOUT_MS = 1000;
/** How long a server that has let a call time out may stay silent before it counts as hung. */
const PING_TIMEOUT_MS = 10_000;
/** Errand's own deadlines end a request, not the client's default of a minute. */
const NO_TIMEOUT = LONGEST_TIMER_MS;
const KEPT_STDERR_LENGTH = 100_000;
const SHOWN_STDERR_LENGTH = 500;

export interface SessionOptions {
  mcp: SourceOf<'mcp'>['mcp'];
  dir: string;
  scrub: Scrub;
  credentials: Credentials;
  /** `legacy` opens with `initialize`, as protocols before 2026 do. `auto` first asks what the server speaks. */
  mode: 'auto' | 'legacy';
}

export class Session {
  readonly client: Client;
  /** What its requests carry. A session outlives a token, so each call sets them. */
  credentials: Credentials;
  /** Set if it was closed over a result past the size limit: the client has no other way to end that call. */
  overflowed = false;
  #closed = false;
  readonly #calls = new Set<Promise<unknown>>();
  #healthCheck?: Promise<void>;

  private constructor({ credentials, mode }: SessionOptions) {
    this.credentials = credentials;
    this.client = new Client({ name: 'errand', version: '1' }, { versionNegotiation: { mode } });
    this.client.onclose = () => {
      this.#closed = true;
    };
  }

  static async open(options: SessionOptions): Promise<Session> {
    const { mcp, dir, scrub } = options;
    const session = new Session(options);
    function onTooLarge() {
      session.overflowed = true;
      void session.close();
    }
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
      await session.client.connect(transport, { timeout: CONNECT_TIMEOUT_MS });
      return session;
    } catch (cause) {
      await session.close();
      // With no body: the calls that wait for this session may have other tokens than the one that it would echo.
      if (cause instanceof SdkHttpError) throw httpFailure(cause.status, '');
      const said = scrub(stderr).trim().slice(-SHOWN_STDERR_LENGTH);
      throw said ? new Error(`${messageOf(cause)}. It said: ${said}`, { cause }) : cause;
    }
  }

  /** Waits for a health check that is under way, since a write sent to a hung server would have an unknown outcome. */
  async isUsable(): Promise<boolean> {
    await this.#healthCheck;
    return !this.#closed;
  }

  async callTool(...[params, options]: Parameters<Client['callTool']>) {
    if (this.#closed) throw unsent(new Error('The session with the server has ended.'));
    const call = this.client.callTool(params, { ...options, timeout: NO_TIMEOUT });
    this.#calls.add(call);
    try {
      return await call;
    } catch (error) {
      if (options?.signal?.aborted && faultOf(options.signal.reason).kind === 'timeout') {
        this.#healthCheck ??= this.#closeIfHung().finally(() => {
          this.#healthCheck = undefined;
        });
      }
      throw error;
    } finally {
      this.#calls.delete(call);
    }
  }

  async #closeIfHung(): Promise<void> {
    // The current protocol has no ping. Any answer shows that the server is alive, also an error.
    const ping = this.client.getProtocolEra() === 'modern' ? 'discover' : 'ping';
    const answered = Promise.allSettled([this.client[ping]({ timeout: NO_TIMEOUT })]);
    // A server that does one thing at a time may be busy with another call, which must not be cut short.
    await Promise.race([answered, Promise.allSettled(this.#calls)]);
    await within({ timeout: PING_TIMEOUT_MS, reason: String }, () => answered).catch(() => this.close());
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.client.close().catch(() => {});
  }

  /** Closes it, and tells a server over HTTP, which would keep the session otherwise. */
  async leave(): Promise<void> {
    const { transport } = this.client;
    const end = () => (transport instanceof StreamableHTTPClientTransport ? transport.terminateSession() : undefined);
    await within({ timeout: LEAVE_TIMEOUT_MS, reason: String }, end).finally(() => this.close());
  }
}
