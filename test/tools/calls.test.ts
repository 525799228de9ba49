import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { eventually, respond } from '../support/http.js';
import { apiOf, served } from './setup.js';

const answering =
  (status, body = {}, headers = {}) =>
  (response) =>
    respond(response, status, body, headers);
const raw =
  (type, bytes, headers = {}) =>
  (response) =>
    response.writeHead(200, { 'content-type': type, ...headers }).end(bytes);
const endless = (response) => {
  const chunk = Buffer.alloc(1 << 20, 'x');
  response.on('drain', () => response.write(chunk)).write(chunk);
};

describe('results', () => {
  it.each([
    ['exact numbers', answering(200, '{"id":9007199254740993,"price":12.50}'), '{"id":9007199254740993,"price":12.50}'],
    ['no content', answering(204, ''), ''],
    ['another charset', raw('text/plain; charset=ISO-8859-1', Buffer.from('Jüri', 'latin1')), 'Jüri'],
    ['a charset of any type', raw('application/csv; charset=windows-1257', Buffer.from([0xd0, 0xf5])), 'Šõ'],
    ['UTF-16', raw('application/octet-stream; charset=UTF-16LE', Buffer.from('Jüri', 'utf16le')), 'Jüri'],
    ['windows-1252', raw('text/plain; charset=windows-1252', Buffer.from([0x80, 0x9a])), '€š'],
    ['a byte order mark', raw('application/json; charset=nonsense', '\ufeff{"a":1}'), '{"a":1}'],
    ['compression', raw('application/json', gzipSync('[1]'), { 'content-encoding': 'gzip' }), '[1]'],
    ['nothing, said to be compressed', raw('application/json', '', { 'content-encoding': 'gzip' }), ''],
    ['a page', raw('text/html', '<style>p{}</style><p>Fish &amp; chips</p>'), 'Fish & chips'],
    ['a file', raw('application/pdf', '%PDF'), '{"binary":true,"mediaType":"application/pdf","bytes":4}'],
  ])('reads %s', async (_, answer, body) => {
    expect(await (await served({ answer })).run('read')).toMatchObject({ ok: true, body });
  });

  it('projects long integers digit for digit, also where they are compared or joined', async () => {
    const answer = answering(
      200,
      '[{"id":9007199254740993},{"id":9007199254740995},{"id":9007199254740997,"s":"9007199254740997"}]',
    );
    const project = '{"id": $[id != "9007199254740993"][0].id, "link": "/o/" & $[0].id, "s": $[2].s}';
    const { run } = await served({ answer, overrides: { read: { project } } });
    expect((await run('read')).body).toBe(
      '{"id":9007199254740995,"link":"/o/9007199254740993","s":"9007199254740997"}',
    );
  });

  it.each([endless, raw('text/plain', gzipSync(Buffer.alloc(21 << 20)), { 'content-encoding': 'gzip' })])(
    'refuses a response past the limit as it streams, yet a write has succeeded',
    async (answer) => {
      const { run } = await served({ answer });
      expect((await run('read')).fault).toMatchObject({ kind: 'too_large', transient: false });
      expect(await run('write')).toMatchObject({ ok: true, body: '' });
    },
  );

  it('counts a write as done once its status has come, though the body never ends', async () => {
    const { run } = await served({
      answer: (response) => response.writeHead(201).write('{'),
      source: { timeout: '1s' },
    });
    expect(await run('write')).toMatchObject({ ok: true, httpStatus: 201 });
  });

  it('projects a result, digit for digit', async () => {
    const answer = answering(200, '{"orders":[{"id":9007199254740993,"total":5,"note":"x"},{"id":2,"total":1}]}');
    const overrides = {
      read: { project: '[orders[total > 2].{"id": id}]' },
      write: { project: '$number(orders[0].note)' },
    };
    const { run } = await served({ answer, overrides });
    expect((await run('read')).body).toBe('[{"id":9007199254740993}]');
    expect(await run('write')).toMatchObject({ ok: true, body: '' });
  });
});

describe('failures', () => {
  it.each([
    [400, 'invalid', false, false],
    [404, 'not_found', false, false],
    [408, 'timeout', false, false],
    [409, 'conflict', false, false],
    [429, 'rate_limited', false, true],
    [500, 'unavailable', true, true],
    [302, 'unavailable', true, false],
    [307, 'unavailable', true, false],
  ])('a write answered %i is %s, and sent once', async (httpStatus, kind, mayHaveActed, transient) => {
    const { run, requests } = await served({
      answer: answering(httpStatus, { why: 'because' }, { location: '/next' }),
    });
    const detail = `HTTP ${httpStatus}: {"why":"because"}`;
    expect((await run('write')).fault).toEqual({ kind, httpStatus, mayHaveActed, transient, detail });
    expect(requests.map(({ headers }) => headers['idempotency-key'])).toEqual(['call-1']);
  });

  it.each([
    [408, {}, { transient: true }],
    [503, { 'retry-after': '2' }, { transient: true, retryAfterMs: 2000, mayHaveActed: false }],
    [429, { 'retry-after': 'Sun, 01 Jan 2090 00:00:00 GMT' }, { retryAfterMs: expect.toSatisfy((ms) => ms > 1e9) }],
  ])('a read answered %i with %j', async (status, headers, fault) => {
    expect((await (await served({ answer: answering(status, {}, headers) })).run('read')).fault).toMatchObject(fault);
  });

  it('knows that a write which never connected had no effect', async () => {
    const { run, api } = await served();
    await api.stop();
    expect((await run('write')).fault).toMatchObject({ mayHaveActed: false, transient: true });
    const plain = await apiOf();
    const secure = await served({ source: { baseUrl: plain.url.replace('http', 'https') } });
    expect((await secure.run('write')).fault).toMatchObject({ mayHaveActed: false });
  });

  it.each([
    ['unavailable', (response) => response.destroy()],
    ['timeout', () => {}],
  ])('a write that gets no answer (%s) may have acted', async (kind, answer) => {
    const { run, requests } = await served({ answer, source: { timeout: '1s' } });
    expect((await run('write')).fault).toMatchObject({ kind, mayHaveActed: true });
    expect(requests).toHaveLength(1);
  });

  it('keeps connections for reads, and never trusts a write to one', async () => {
    const { run, requests } = await served();
    for (const name of ['read', 'read', 'read', 'read', 'write', 'write']) await run(name);
    const ports = requests.map(({ port }) => port);
    expect(new Set(ports.slice(0, 4)).size).toBeLessThan(4);
    expect(new Set(ports).size).toBe(new Set(ports.slice(0, 4)).size + 2);
  });

  it('sends nothing without the claim', async () => {
    const { run, requests } = await served();
    for (const claim of [async () => false, () => Promise.reject(new Error('store down'))]) {
      expect((await run('write', {}, {}, claim)).fault.mayHaveActed).toBe(false);
    }
    expect(requests).toEqual([]);
  });

  it('lets a cancel end a read, but not a claimed write', async () => {
    const held = [];
    const { run } = await served({ answer: (response) => held.push(response) });
    const controller = new AbortController();
    const [read, write] = ['read', 'write'].map((name) => run(name, {}, { signal: controller.signal }));
    await eventually(() => held.length === 2);
    controller.abort();
    expect((await read).ok).toBe(false);
    for (const response of held) respond(response, 201);
    expect((await write).httpStatus).toBe(201);
  });

  it('gives up on a loop of redirects', async () => {
    const { run } = await served({ answer: answering(302, {}, { location: '/things' }) });
    expect((await run('read')).fault).toMatchObject({ detail: expect.stringMatching(/redirected/), transient: false });
  });
});

describe('guards', () => {
  it('opens the circuit before a write is claimed, and closes it on any answer', async () => {
    const answer = (response, _, count) => respond(response, count <= 2 ? 503 : 404);
    const { run, requests } = await served({ answer, source: { breaker: { failures: 2, cooldown: '1h' } } });
    const claim = vi.fn(async () => true);
    for (const _ of [1, 2]) await run('write');
    expect((await run('write', {}, {}, claim)).fault).toMatchObject({ kind: 'unavailable', mayHaveActed: false });
    expect([claim.mock.calls.length, requests.length]).toEqual([0, 2]);

    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_001);
    for (const _ of [1, 2]) await run('write');
    clock.mockRestore();
    expect(requests).toHaveLength(4);
  });

  it('holds calls past the concurrency, and lets a waiting one give up unsent', async () => {
    const held = [];
    const overrides = { write: { timeout: '200ms' } };
    const { run } = await served({
      answer: (response) => held.push(response),
      source: { concurrency: 1, timeout: '50s' },
      overrides,
    });
    const reads = [run('read'), run('read')];
    expect((await run('write')).fault).toMatchObject({ kind: 'timeout', mayHaveActed: false });
    for (const count of [1, 2]) {
      await eventually(() => held.length === count);
      respond(held.at(-1), 200);
    }
    expect((await Promise.all(reads)).map(({ ok }) => ok)).toEqual([true, true]);
  });
});
