import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import { describe, expect, it } from 'vitest';
import { respond } from '../support/http.js';
import { notesServer } from './mcp-server.js';
import { apiOf, catalogOf } from './setup.js';

const stdio = {
  command: process.execPath,
  args: [`${import.meta.dirname}/mcp-server.js`],
  env: { NOTES_TOKEN: 'notes-secret' },
};

/** `intercept` may answer a request in the server's place, by returning something. */
const overHttp = (handle, intercept = (_response, _request): unknown => false) =>
  apiOf(async (response, request) => {
    if (intercept(response, request)) return;
    const { method, headers, body } = request;
    const answer = await handle(new Request(`http://${headers.host}/`, { method, headers, body: body || undefined }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    Readable.from(answer.body ?? []).pipe(response);
  });

/** A server of the 2025 protocol, which keeps sessions. */
function withSessions(sessions = new Map()) {
  return async (request) => {
    const id = request.headers.get('mcp-session-id');
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response('No such session', { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await notesServer().connect(transport);
    return transport.handleRequest(request);
  };
}

describe.each([
  ['stdio', async () => stdio],
  ['HTTP', async () => ({ url: (await overHttp(createMcpHandler(notesServer).fetch)).url })],
  ['HTTP with sessions', async () => ({ url: (await overHttp(withSessions())).url })],
])('over %s', (_, start) => {
  it('lists every page, and calls a tool under its own name', async () => {
    const { names, run, tools } = await catalogOf({
      tools: [{ mcp: await start() }],
      overrides: { hang: { timeout: '500ms' } },
    });
    expect(names).toEqual(['notes_find', 'refuse', 'picture', 'huge', 'hang', 'crash']);
    expect(tools.every(({ effect }) => effect === 'write')).toBe(true);
    expect((await run('notes_find', { query: 'bell' })).body).toBe('{"query":"bell","id":9007199254740993}');
    expect((await run('picture')).body).toBe('{"binary":true,"mediaType":"image/png","bytes":3}');
    expect((await run('refuse')).fault).toMatchObject({ mayHaveActed: false, transient: false });
    expect((await run('hang')).fault).toMatchObject({ kind: 'timeout', mayHaveActed: true });
  });

  it('refuses a result past the limit, and carries on', async () => {
    const { run } = await catalogOf({ tools: [{ mcp: await start(), readOnly: true }] });
    expect((await run('huge')).fault).toMatchObject({ kind: 'too_large', transient: false });
    expect((await run('picture')).ok).toBe(true);
  });
});

it("believes hints only when told to, and hides the server's secrets", async () => {
  const { tools, run } = await catalogOf({ tools: [{ mcp: stdio, trustHints: true }] });
  expect(tools.slice(0, 2).map(({ effect }) => effect)).toEqual(['read', 'write']);
  expect((await run('refuse')).fault.detail).toBe('Not with [redacted]');
});

it('starts a server again after it dies in a call, which may have acted', async () => {
  const { run } = await catalogOf({ tools: [{ mcp: stdio }] });
  expect((await run('crash')).fault).toMatchObject({ mayHaveActed: true });
  expect((await run('picture')).ok).toBe(true);
});

it('opens a new session when the server has lost the old one', async () => {
  const sessions = new Map();
  const server = await overHttp(withSessions(sessions));
  const { run } = await catalogOf({ tools: [{ mcp: { url: server.url }, headers: { 'X-Key': 'k-123456' } }] });
  sessions.clear();
  expect((await run('picture')).fault).toMatchObject({ mayHaveActed: false, transient: true });
  expect((await run('picture')).ok).toBe(true);
  expect(server.requests.every(({ headers }) => headers['x-key'] === 'k-123456')).toBe(true);
  await server.stop();
  expect((await run('picture')).fault).toMatchObject({ mayHaveActed: false, transient: true });
});

it.each([
  [307, { mayHaveActed: true, transient: false }],
  [401, { kind: 'unauthorized', mayHaveActed: false }],
  [429, { mayHaveActed: false, retryAfterMs: 1000 }],
  [500, { mayHaveActed: true }],
])('sends a call that is answered %i once', async (status, fault) => {
  const isCall = ({ body }) => body.includes('tools/call');
  const refuse = (response, request) =>
    isCall(request) && !respond(response, status, {}, { location: '/', 'retry-after': '1' });
  const server = await overHttp(withSessions(), refuse);
  const { run } = await catalogOf({ tools: [{ mcp: { url: server.url } }] });
  expect((await run('picture')).fault).toMatchObject(fault);
  expect(server.requests.filter(isCall)).toHaveLength(1);
});

it('says why a server did not start', async () => {
  const mcp = { ...stdio, args: ['-e', 'console.error("No database for", process.env.NOTES_TOKEN)'] };
  await expect(catalogOf({ tools: [{ mcp }] })).rejects.toThrow(/Cannot list the tools.*No database for \[redacted\]/);
});
