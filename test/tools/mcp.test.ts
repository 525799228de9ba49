import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { linePacker } from '../../activities/tools/sources/mcp/digits.js';
import { respond } from '../support/http.js';
import { answerTo } from './mcp-bare-server.js';
import { extras, notesServer, serverOf } from './mcp-server.js';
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

describe.each(['legacy', 'current'])('a server over stdio with only the %s protocol', (protocol) => {
  const open = (overrides = {}) =>
    catalogOf({ tools: [{ mcp: { ...stdio, args: [...stdio.args, protocol] } }], overrides });

  it('refuses a result with too many values, and leaves the calls beside it alone', async () => {
    const { run } = await open();
    const { body: pid } = await run('pid');
    const [wide, beside] = await Promise.all([run('wide'), run('block', { query: '1' })]);
    expect([wide.fault.kind, beside.ok, (await run('pid')).body]).toEqual(['too_large', true, pid]);
  });

  it('has done nothing when it asks for input', async () => {
    const { run } = await open();
    expect((await run('ask')).fault).toMatchObject({ mayHaveActed: false, transient: false });
  });

  it('is kept when one call hangs, or while it is busy with another', async () => {
    const { run } = await open({ hang: { timeout: '200ms' } });
    const pid = (await run('pid')).body;
    const [hung, busy] = await Promise.all([run('hang'), run('block', { query: '600' })]);
    expect([hung.fault.kind, busy.ok, (await run('pid')).body]).toEqual(['timeout', true, pid]);
  });
});

it('ends a server that hangs, and holds the next write back for a new one', { timeout: 60_000 }, async () => {
  const mcp = { ...stdio, args: [...stdio.args, 'current'] };
  const { run } = await catalogOf({ tools: [{ mcp }], overrides: { block: { timeout: '200ms' } } });
  const pid = Number((await run('pid')).body);
  expect((await run('block', { query: 'Infinity' })).fault.kind).toBe('timeout');
  expect(await run('pid')).toMatchObject({ ok: true, body: expect.not.stringMatching(`^${pid}$`) });
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
});

it('ends its session on the server when it closes', async () => {
  const server = await overHttp(withSessions());
  const catalog = await catalogOf({ tools: [{ mcp: { url: server.url } }] });
  await catalog.close();
  expect(server.requests.at(-1)).toMatchObject({ method: 'DELETE', headers: { 'mcp-session-id': expect.any(String) } });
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

describe("with each user's own token", () => {
  const userToken = (userId, { refresh }) => `${userId}-token-${refresh ? 'new' : 'old'}`;
  const tokenOf = ({ headers }) => headers.authorization?.replace('Bearer ', '');
  const isCall = ({ body }) => body.includes('tools/call');
  const refusing = (isRefused) => (response, request) =>
    isRefused(request) && !respond(response, 401, { seen: tokenOf(request) });
  const open = ({ url }, more = {}) => catalogOf({ tools: [{ mcp: { url }, auth: { userToken }, ...more }] });

  it('gives each user a session, and calls for nobody else', async () => {
    const server = await overHttp(withSessions());
    const { run } = await open(server);
    expect(server.requests.filter(tokenOf)).toEqual([]);
    await Promise.all(['ann', 'bob', 'ann', 'bob'].map((userId) => run('picture', {}, { userId })));
    expect((await run('picture')).fault.kind).toBe('unauthorized');
    const seen = server.requests.filter(isCall).map((each) => [tokenOf(each), each.headers['mcp-session-id']]);
    expect(seen.map(([token]) => token).sort()).toEqual(['ann', 'ann', 'bob', 'bob'].map((id) => `${id}-token-old`));
    expect([new Set(seen.map(String)).size, new Set(seen.map(([, session]) => session)).size]).toEqual([2, 2]);
  });

  it.each([
    ['sessions', () => withSessions()],
    ['no sessions', () => createMcpHandler(notesServer).fetch],
  ])('refreshes a token that is refused at the opening or in a call, with %s', async (_, handler) => {
    const isRefused = (request) =>
      tokenOf(request) === 'ann-token-old' || (tokenOf(request) === 'bob-token-old' && isCall(request));
    const server = await overHttp(handler(), refusing(isRefused));
    const { run } = await open(server);
    for (const userId of ['ann', 'bob']) {
      expect((await run('notes_find', { query: `${userId}-token-new` }, { userId })).body).toContain('"[redacted]"');
    }
    expect(server.requests.filter(isCall).map(tokenOf)).toEqual(['ann-token-new', 'bob-token-old', 'bob-token-new']);
  });

  it('gives up after one refresh', async () => {
    const server = await overHttp(withSessions(), refusing(isCall));
    const { fault } = await (await open(server)).run('picture', {}, { userId: 'ann' });
    expect(fault).toMatchObject({ kind: 'unauthorized', mayHaveActed: false });
    expect(fault.detail).not.toContain('ann-token');
    expect(server.requests.filter(isCall)).toHaveLength(2);
  });

  it('knows that a call refused for its scope did nothing', async () => {
    const challenge = { 'www-authenticate': 'Bearer error="insufficient_scope", scope="notes"' };
    const server = await overHttp(
      withSessions(),
      (response, request) => isCall(request) && !respond(response, 403, {}, challenge),
    );
    const { fault } = await (await open(server)).run('picture', {}, { userId: 'ann' });
    expect(fault).toMatchObject({ kind: 'unauthorized', mayHaveActed: false });
  });

  it('lists the tools as the user that it is told to', async () => {
    const server = await overHttp(
      withSessions(),
      refusing((request) => !tokenOf(request)),
    );
    await expect(open(server)).rejects.toThrow(/HTTP 401.*listAs/s);
    expect((await open(server, { listAs: 'robot' })).names).toContain('picture');
  });
});

const bareOverHttp = (type, frame) => async () => {
  const { url } = await apiOf((response, { body }) => {
    const answer = answerTo(body);
    respond(response, answer ? 200 : 202, answer ? frame(answer) : '', { 'content-type': type });
  });
  return { url };
};

it.each([
  ['stdio', async () => ({ command: process.execPath, args: [`${import.meta.dirname}/mcp-bare-server.js`] })],
  ['JSON', bareOverHttp('application/json', (json) => json.replace('{', '{\n'))],
  ['events', bareOverHttp('text/event-stream', (json) => `: hello\r\ndata: ${json}\r\n\r\n`)],
])('keeps long integers both ways, and every tool of a long and flawed list, over %s', async (_, start) => {
  const { run, names } = await catalogOf({ tools: [{ mcp: await start() }] });
  expect(names).toHaveLength(100);
  const { body } = await run('echo0', { ids: ['9007199254740993'], text: '9007199254740993 ü' });
  expect(body).toBe('[1] found\n{"ids":[9007199254740993],"text":"9007199254740993 ü"}');
});

it('sends an attachment as base64, and keeps the zeros of a timestamp', async () => {
  const { run } = await catalogOf({ tools: [{ mcp: await bareOverHttp('application/json', String)() }] });
  const attachment = async (name) => ({ name, mediaType: 'text/plain', bytes: Buffer.from('Paid') });
  const { body } = await run('echo0', { ts: '1405894322.002700', file: 'receipt.txt' }, { attachment });
  expect(body).toBe('[1] found\n{"ts":1405894322.002700,"file":"UGFpZA=="}');
});

it.each([
  ['/?key=k-123456', {}, (url) => url],
  ['/mcp', {}, (url) => `${url}/mcp`],
  ['/mcp', { resource: 'api://notes' }, () => 'api://notes'],
  ['/mcp', { resource: false }, () => null],
])('asks for a token for the server at %s, given %j', async (path, more, resourceAt) => {
  const issuer = await apiOf((response) => respond(response, 200, { access_token: 't-123456' }));
  const { url } = await overHttp(withSessions());
  const oauth = { tokenUrl: issuer.url, clientId: 'errand', clientSecret: 's-123456', ...more };
  await catalogOf({ tools: [{ mcp: { url: url + path }, auth: { oauth } }] });
  expect(issuer.requests.map(({ body }) => new URLSearchParams(body).get('resource'))).toEqual([resourceAt(url)]);
});

it('passes on all lines that need no packing, however they are cut', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom(...'{}"1\r\n ') })), (chunks) => {
      expect([...chunks, '\n'].map(linePacker()).join('')).toBe(`${chunks.join('')}\n`);
    }),
    { seed: 6 },
  );
});

it('says why a server did not start', async () => {
  const mcp = { ...stdio, args: ['-e', 'console.error("No database for", process.env.NOTES_TOKEN)'] };
  await expect(catalogOf({ tools: [{ mcp }] })).rejects.toThrow(/Cannot list the tools.*No database for \[redacted\]/);
});

/** A server of the 2025 protocol whose answers to `tools/list` and `tools/call` are scripted. */
async function scripted(answer) {
  const { url } = await apiOf((response, { body }) => {
    const { id, method, params } = JSON.parse(body);
    const own = method.startsWith('tools/') && answer(method, params);
    const json = own ? JSON.stringify({ jsonrpc: '2.0', id, ...own }) : answerTo(body);
    respond(response, json ? 200 : 202, json ?? '', { 'content-type': 'application/json' });
  });
  return catalogOf({ tools: [{ mcp: { url } }] });
}

const page = (name, nextCursor?) => ({ result: { tools: [{ name, inputSchema: { type: 'object' } }], nextCursor } });

it.each([
  ['leads to more', page('c'), ['a', 'b', 'c']],
  ['begins the list again', page('a', '2'), ['a', 'b']],
  ['is refused', { error: { code: -32602, message: 'Invalid cursor' } }, ['a', 'b']],
])('lists every tool when an empty cursor %s', async (_, afterEmpty, names) => {
  const pages = { first: page('a', '2'), 2: page('b', ''), '': afterEmpty };
  expect((await scripted((_, { cursor = 'first' }) => pages[cursor])).names).toEqual(names);
});

it('knows that a call which asks for input over HTTP did nothing', async () => {
  const error = { code: -32042, message: 'Sign in first', data: { elicitations: [] } };
  const older = await scripted((method) => method === 'tools/call' && { error });
  const { url } = await overHttp(createMcpHandler(() => serverOf(extras)).fetch);
  const current = await catalogOf({ tools: [{ mcp: { url } }] });
  for (const { fault } of [await older.run('echo0'), await current.run('ask')]) {
    expect(fault).toMatchObject({
      mayHaveActed: false,
      transient: false,
      detail: expect.stringMatching('asks for input'),
    });
  }
});
