import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { respond } from '../support/http.js';
import { apiOf, callContext, catalogOf, documentOf, jsonBody, served } from './setup.js';

const answering =
  (status, body: unknown = {}, headers = {}) =>
  (response) =>
    respond(response, status, body, headers);
const page = (html) => (response) => response.writeHead(200, { 'content-type': 'text/html' }).end(html);

describe('what the model is told beside the body', () => {
  it('is nothing for a plain 200', async () => {
    expect((await (await served()).run('read')).note).toBeFalsy();
  });

  it.each([
    [201, 'HTTP 201 Created'],
    [202, 'HTTP 202 Accepted'],
    [303, 'HTTP 303 See Other'],
  ])('is the status and the Location of a %i, which is a success', async (httpStatus, status) => {
    const { run, api, requests } = await served({ answer: answering(httpStatus, '', { location: 'things/7' }) });
    const note = `${status}\nLocation: things/7`;
    expect(await run('write')).toMatchObject({ ok: true, httpStatus, note, location: `${api.url}/things/7` });
    expect(requests).toHaveLength(1);
  });

  it('is where more is, with no credential', async () => {
    const link = '</things?page=2&key=very-secret-key>; rel="next"';
    const headers = {
      link,
      'x-total-count': '66',
      'x-wp-totalpages': '3',
      'x-ratelimit-total': '9',
      'set-cookie': 'a=b',
    };
    const source = { auth: { apiKey: { name: 'key', in: 'query', value: 'very-secret-key' } } };
    const { run } = await served({ answer: answering(200, [], headers), source });
    expect((await run('read')).note).toBe(
      'X-Total-Count: 66\nX-Wp-Totalpages: 3\nLink: </things?page=2&key=[redacted]>; rel="next"',
    );
  });
});

describe('a 2xx that is no success', () => {
  const failed = "result.state = 'rejected'";
  it.each([
    [{ ok: false, error: 'no' }, undefined, false],
    [{ success: false }, undefined, false],
    [{ ok: 'false', checks: { ok: false } }, undefined, true],
    [[{ ok: false }], undefined, true],
    [{ state: 'rejected' }, failed, false],
    [{ state: 'paid' }, failed, true],
    [{ state: 'rejected' }, ({ result }) => result.state === 'rejected', false],
    [{ ok: false }, failed, false],
    [{ ok: false }, 'false', true],
    [{ ok: false }, false, true],
  ])('%j with failed: %j is ok: %j', async (body, failed, ok) => {
    const { run } = await served({ answer: answering(200, body), overrides: { write: { failed } } });
    const fault = { mayHaveActed: false, transient: false, detail: expect.stringContaining(JSON.stringify(body)) };
    expect(await run('write')).toMatchObject(ok ? { ok } : { ok, fault });
  });

  it('is judged whole, and keeps out what the projection does, but for the reason', async () => {
    const answer = answering(200, { state: 'rejected', error: 'too_late', id: 7, salary: 9000 });
    const { run } = await served({ answer, overrides: { read: { failed, project: '{"id": id}' } } });
    expect((await run('read')).fault.detail).toBe('The answer reports a failure: {"error":"too_late"} {"id":7}');
  });

  it('leaves a write unknown if the override cannot be evaluated', async () => {
    const { run } = await served({
      answer: answering(200, { n: 'x' }),
      overrides: { write: { failed: 'result.n > 1' } },
    });
    expect((await run('write')).fault).toMatchObject({
      mayHaveActed: true,
      detail: expect.stringContaining('write.failed'),
    });
  });

  it.each([
    [{ 200: jsonBody({}) }, false],
    [{ 201: jsonBody({}) }, false],
    [{ default: jsonBody({}) }, false],
    [{ 200: { content: { 'application/json': {}, 'text/html': {} } } }, true],
    [{ 200: { description: 'OK' }, default: jsonBody({}) }, true],
  ])('a page, where the responses are %j, is ok: %j', async (responses, ok) => {
    const document = documentOf({ '/things': { post: { operationId: 'write', responses } } });
    const { run } = await served({ document, answer: page('<html><h1>Welcome</h1></html>') });
    expect(await run('write')).toMatchObject(ok ? { ok, body: 'Welcome' } : { ok, fault: { mayHaveActed: true } });
  });

  it.each([
    ['<html><title>Acme SSO - Log in</title><script>go()</script></html>', false],
    ['<html><body>Please sign in</body></html>', false],
    ['<html><h1>Logi sisse</h1><input name="p" type=password></html>', false],
    ['<html><h1>Cancelled</h1><a href="/login">Log in</a></html>', true],
    ['<html><title>Catalog in stock</title></html>', true],
    [`<html><input type="password"><p>${'The ferry leaves at noon. '.repeat(100)}</p></html>`, true],
  ])('page %# from an endpoint file, which documents no response, is ok unless it is a sign-in', async (html, ok) => {
    const { url } = await apiOf(page(html));
    const endpoints = ['GET', 'POST'].map((method) => ({ name: method, description: '', url, method }));
    const { run } = await catalogOf({ tools: [{ endpoints: 'e.json' }] }, { 'e.json': endpoints });
    expect(await run('GET')).toMatchObject(ok ? { ok } : { ok, fault: { mayHaveActed: false } });
    expect(await run('POST')).toMatchObject(ok ? { ok } : { ok, fault: { mayHaveActed: true } });
  });
});

describe('reuse', () => {
  const date = 'Mon, 04 Jan 2027 12:00:00 GMT';
  it.each([
    [{}, {}, 30],
    [{ 'cache-control': 'private' }, {}, 30],
    [{ 'cache-control': 'No-Cache' }, {}, 0],
    [{ 'cache-control': 'max-age=0, must-revalidate' }, {}, 0],
    [{ 'cache-control': 's-maxage=900, max-age=300', age: '100' }, {}, 200],
    [{ 'cache-control': 'max-age=86400' }, {}, 1800],
    [{ 'cache-control': 'max-age=soon' }, {}, 0],
    [{ pragma: 'no-cache' }, {}, 0],
    [{ expires: '-1' }, {}, 0],
    [{ date, expires: date.replace('12:00', '12:02') }, {}, 120],
    [{ 'cache-control': 'no-cache' }, { cacheTtl: '1h' }, 3600],
    [{ 'cache-control': 'max-age=600' }, { overrides: { read: { cacheTtl: '5s' } } }, 5],
    [{ 'cache-control': 'private, no-store' }, { cacheTtl: '1h' }, 3600],
    [{ 'cache-control': 'max-age=600, no-store' }, {}, 0],
    [{ 'cache-control': 'max-age=600' }, { cache: false }, 0],
  ])('of a read with %j under %j is %i s', async (headers, config, seconds) => {
    const { run } = await served({ answer: answering(200, {}, headers), ...config });
    expect((await run('read')).reuseFor).toBe(seconds * 1000);
  });

  it('stays within its bounds, whatever the headers', async () => {
    let headers = {};
    const { run } = await served({ answer: (response) => respond(response, 200, {}, headers) });
    const pieces = fc.constantFrom('max-age', '=', '"', ',', ' ', '-', '9', '1e999', 'no-cache', 'GMT', date);
    const value = fc.array(pieces, { maxLength: 5 }).map((each) => each.join(''));
    const any = fc.record({ 'cache-control': value, age: value, expires: value, date: value }, { requiredKeys: [] });
    const isBounded = fc.asyncProperty(any, async (each) => {
      headers = each;
      expect((await run('read')).reuseFor).toSatisfy((ms) => ms >= 0 && ms <= 1_800_000);
    });
    await fc.assert(isBounded, { seed: 20270104, numRuns: 150 });
  });

  it('is 30 minutes from an endpoint file, and never for a 202', async () => {
    const api = await apiOf((response, _, count) =>
      respond(response, count === 1 ? 200 : 202, {}, { 'cache-control': 'no-cache' }),
    );
    const { run } = await catalogOf(
      { tools: [{ endpoints: 'e.json' }] },
      { 'e.json': [{ name: 'read', description: '', url: api.url }] },
    );
    expect([(await run('read')).reuseFor, (await run('read')).reuseFor]).toEqual([1_800_000, 0]);
  });
});

describe('a job', () => {
  const finish = { poll: '1s', within: '1m', ok: "result.state = 'done'", failed: "result.state = 'failed'" };
  const source = { headers: { authorization: 'Bearer very-secret-key' } };

  it('is read with the credentials, and judged by its whole body', async () => {
    const answer = (response, { url }) =>
      respond(response, 200, { state: url.slice(1), id: 7 }, { 'retry-after': '3' });
    const { find, api, requests } = await served({ answer, source, overrides: { write: { finish, project: 'id' } } });
    const tool = find('write');
    const follow = (state) => tool.follow(`${api.url}/${state}`, callContext());
    expect(await follow('done')).toMatchObject({ body: '7', whole: '{"state":"done","id":7}', retryAfterMs: 3000 });
    expect(requests).toMatchObject([{ method: 'GET', headers: source.headers }]);
    const statuses = ['done', 'failed', 'queued'].map(async (state) => tool.jobStatus(await follow(state)));
    expect(await Promise.all(statuses)).toEqual(['ok', 'failed', 'running']);
  });

  it('ends, where no expression says when, with the first answer that is no 202', async () => {
    const { jobStatus } = (await served({ overrides: { write: { finish: { poll: '1s', within: '1m' } } } })).find(
      'write',
    );
    const answers = [
      [202, '{}'],
      [200, '{}'],
      [200, '{"ok":false}'],
    ];
    const statuses = answers.map(([httpStatus, whole]) => jobStatus({ httpStatus, whole }));
    expect(await Promise.all(statuses)).toEqual(['running', 'ok', 'failed']);
  });

  it('is never read from another origin, also not by a redirect', async () => {
    const other = await apiOf();
    const { find, api } = await served({ answer: answering(303, '', { location: other.url }), source });
    for (const location of [other.url, api.url, 'nonsense']) {
      expect((await find('write').follow(location, callContext())).fault).toMatchObject({
        kind: 'refused',
        transient: false,
      });
    }
    expect(other.requests).toEqual([]);
  });

  it.each([
    [{ poll: '1s' }, /finish\.within/],
    [{ within: '1m', ok: 'true' }, /finish\.poll.*needed beside ok/],
    [{ poll: '1h', within: '1m' }, /less than within/],
    [{ ...finish, ok: 'result.(' }, /overrides\.write\.finish\.ok is not valid/],
  ])('cannot have finish: %j', (finish, message) =>
    expect(served({ overrides: { write: { finish } } })).rejects.toThrow(message),
  );
});

describe('a workflow tool', () => {
  const workflow = { name: 'book', description: 'Book', type: 'bookTrip', taskQueue: 'travel' };
  const toolOf = async (workflow, overrides = {}) =>
    (await catalogOf({ tools: [{ workflow }], overrides })).find('book');

  it('is a confirmed write, and another one on another queue', async () => {
    const tool = await toolOf(workflow);
    expect(tool).toMatchObject({ kind: 'workflow', effect: 'write', settings: { confirm: 'user' } });
    expect(tool.workflow).toEqual({ type: 'bookTrip', taskQueue: 'travel' });
    expect((await toolOf({ ...workflow, taskQueue: 'other' })).fingerprint).not.toBe(tool.fingerprint);
  });

  it('says what is wrong with its configuration', async () => {
    await expect(toolOf({ ...workflow, taskQueue: undefined })).rejects.toThrow(/workflow\.taskQueue.*required/);
    await expect(toolOf(workflow, { book: { finish: { within: '1d' } } })).rejects.toThrow(/not an HTTP tool/);
    await expect(toolOf(workflow, { book: { failed: 'true' } })).rejects.toThrow(/ToolFailure/);
  });
});
