import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { scrubberOf } from '../../activities/tools/credentials/scrub.js';
import { respond } from '../support/http.js';
import { apiOf, served } from './setup.js';

const SECRET = 'sk/9f+Qx=7Lm2';
const base64 = (text) => Buffer.from(text).toString('base64');
const echo =
  (status) =>
  (response, { url, headers }) =>
    respond(response, status, { url, headers });

describe('fixed credentials', () => {
  it.each([
    [{ headers: { Authorization: `Bearer ${SECRET}` } }, { headers: { authorization: `Bearer ${SECRET}` } }],
    [{ headers: { 'X-Shop': SECRET } }, { headers: { 'x-shop': SECRET } }],
    [
      { auth: { basic: { username: 'me', password: SECRET } } },
      { headers: { authorization: `Basic ${base64(`me:${SECRET}`)}` } },
    ],
    [{ auth: { apiKey: { name: 'K', value: SECRET } } }, { headers: { k: SECRET } }],
    [{ auth: { apiKey: { name: 'k', in: 'cookie', value: SECRET } } }, { headers: { cookie: `k=${SECRET}` } }],
    [
      { auth: { apiKey: { name: 'k', in: 'query', value: SECRET } } },
      { url: `/things?k=${encodeURIComponent(SECRET)}` },
    ],
  ])('%j is sent, and never comes back', async (source, request) => {
    for (const status of [200, 500]) {
      const { run, requests } = await served({ source, answer: echo(status) });
      const result = JSON.stringify(await run('read'));
      expect(requests[0]).toMatchObject(request);
      expect(result).toContain('[redacted]');
      expect(result).not.toMatch(/7Lm2|bWU6c2sv/);
    }
  });

  it('leaves ordinary header values and words alone', async () => {
    const source = { headers: { 'Accept-Language': 'en', 'X-Api-Version': '2031-03-05.beta', 'X-Key': 'test' } };
    const { run } = await served({
      source,
      answer: (response) => respond(response, 200, 'en latest 2031-03-05.beta test'),
    });
    expect((await run('read')).body).toBe('en latest 2031-03-05.beta [redacted]');
  });

  it('removes a secret in any of its usual spellings', () => {
    const spellings = [
      (text) => text,
      encodeURIComponent,
      (text) => encodeURIComponent(encodeURIComponent(text)),
      (text) => new URLSearchParams({ text }).toString(),
      (text) => JSON.stringify(text).replaceAll('/', '\\/'),
      (text) => JSON.stringify(JSON.stringify(text)),
      (text) => text.replace(/\W/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`),
      (text) => text.replace(/\W/g, (character) => `&#${character.charCodeAt(0)};`),
      (text) => Buffer.from(text).toString('hex'),
      ...['%', '\\u00', '\\x'].map((mark) => (text) => Buffer.from(text).toString('hex').replace(/../g, `${mark}$&`)),
      (text) => text.replace(/./g, (character) => `&#${character.charCodeAt(0)};`),
      ...['', 'a', 'ab'].map((before) => (text) => base64(`${before}${text}!`)),
    ];
    fc.assert(
      fc.property(fc.string({ minLength: 12, maxLength: 40 }), (secret) => {
        const scrub = scrubberOf([secret]);
        for (const spell of spellings) expect(scrub(spell(secret))).toMatch(/^.{0,6}\[redacted\].{0,8}$/);
      }),
      { seed: 5 },
    );
  });

  it('keeps JSON whole when a secret of digits comes back as a number', () => {
    const body = String.raw`{"key": 48151623, "in":[-9948151623.5,7],"say":"\"48151623\\","id":9007199254740993}`;
    expect(scrubberOf(['48151623'])(body)).toBe(
      String.raw`{"key": "[redacted]", "in":["[redacted]",7],"say":"\"[redacted]\\","id":9007199254740993}`,
    );
    expect(scrubberOf(['4815'])('{"pin":4815,"id":148150}')).toBe('{"pin":"[redacted]","id":148150}');
    expect(scrubberOf(['4815'])('Bad key: 4815')).toBe('Bad key: [redacted]');
  });

  it.each(['\\n', '\\t', '%20', '%253D', '\\u003d'])('finds a short secret after %s', (before) => {
    expect(scrubberOf(['hunter2'])(`key${before}hunter2`)).toBe(`key${before}[redacted]`);
  });

  it('leaves escapes that hide no secret as they are', () => {
    expect(scrubberOf([SECRET])('%41 \\u0042 &#67;')).toBe('%41 \\u0042 &#67;');
  });

  it('follows a redirect with them at home and without them abroad', async () => {
    const other = await apiOf();
    const answer = (response, { url }, count) =>
      respond(response, 302, {}, { location: count === 1 ? '/moved' : other.url + url });
    const source = { headers: { 'X-Shop': SECRET }, auth: { apiKey: { name: 'k', in: 'query', value: 'key-1234' } } };
    const { run, requests } = await served({ answer, source });
    expect((await run('read')).ok).toBe(true);
    expect(requests[1]).toMatchObject({ url: '/moved?k=key-1234', headers: { 'x-shop': SECRET } });
    expect([other.requests[0].url, other.requests[0].headers['x-shop']]).toEqual(['/moved', undefined]);
  });
});

describe('tokens', () => {
  const issuer = () =>
    apiOf((response, _, count) => respond(response, 200, { access_token: `token-no-${count}`, expires_in: 3600 }));
  const bearers = (requests) => requests.map(({ headers }) => headers.authorization.replace('Bearer ', ''));
  const oauthAt = ({ url }) => ({
    auth: { oauth: { tokenUrl: url, clientId: 'app', clientSecret: 'hush-hush', scope: 'a b' } },
  });

  it('shares one OAuth token until it expires', async () => {
    const tokens = await issuer();
    const { run, requests } = await served({ source: oauthAt(tokens), answer: echo(200) });
    const results = await Promise.all([run('read'), run('write'), run('read')]);
    expect(JSON.stringify(results)).not.toContain('token-no');
    expect(tokens.requests).toMatchObject([
      {
        body: 'grant_type=client_credentials&scope=a+b',
        headers: { authorization: `Basic ${base64('app:hush-hush')}` },
      },
    ]);

    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_000);
    await run('read');
    clock.mockRestore();
    expect(bearers(requests)).toEqual(['token-no-1', 'token-no-1', 'token-no-1', 'token-no-2']);
  });

  it('refreshes once on a 401, under one claim', async () => {
    const { run, requests } = await served({ source: oauthAt(await issuer()), answer: echo(401) });
    const claim = vi.fn(async () => true);
    const { fault } = await run('write', {}, {}, claim);
    expect([fault.kind, bearers(requests), claim.mock.calls.length]).toEqual([
      'unauthorized',
      ['token-no-1', 'token-no-2'],
      1,
    ]);
    expect(fault.detail).not.toContain('token-no');
  });

  it('claims nothing while the token service is down, and tries it again', async () => {
    const tokens = await apiOf((response, _, count) =>
      respond(response, count === 1 ? 503 : 200, { token: 'good-token' }),
    );
    const { run } = await served({ source: oauthAt(tokens) });
    const claim = vi.fn();
    expect((await run('write', {}, {}, claim)).fault).toMatchObject({ mayHaveActed: false, transient: true });
    expect([claim.mock.calls, (await run('write')).ok]).toEqual([[], true]);
  });

  it("fetches each user's own token from a URL", async () => {
    const tokens = await issuer();
    const { run, requests } = await served({ source: { auth: { userToken: { url: tokens.url } } } });
    for (const userId of ['ann', 'bob', 'ann']) await run('read', {}, { userId });
    expect(tokens.requests.map(({ body }) => JSON.parse(body).userId)).toEqual(['ann', 'bob']);
    expect((await run('read')).fault.kind).toBe('unauthorized');
    expect(bearers(requests)).toEqual(['token-no-1', 'token-no-2', 'token-no-1']);
  });

  it('tells a token function when its token was refused', async () => {
    const userToken = (userId, { refresh }) => (userId === 'ann' ? `${userId}-${refresh}` : undefined);
    const answer = (response, _, count) => respond(response, count === 1 ? 401 : 200);
    const { run, requests } = await served({ source: { auth: { userToken } }, answer });
    expect((await run('read', {}, { userId: 'ann' })).ok).toBe(true);
    expect((await run('read', {}, { userId: 'bob' })).fault.kind).toBe('unauthorized');
    expect(bearers(requests)).toEqual(['ann-false', 'ann-true']);
  });
});

it('sends no line break that stands around a secret', async () => {
  const auth = { basic: { username: 'ann\n', password: ' pass word \r\n' } };
  const { run, requests } = await served({ source: { auth, headers: { 'x-key': 'key-12345\n' } } });
  await run('read');
  expect(requests[0].headers).toMatchObject({
    authorization: `Basic ${btoa('ann: pass word ')}`,
    'x-key': 'key-12345',
  });
});
