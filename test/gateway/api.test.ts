import { once } from 'node:events';
import { get } from 'node:http';
import { validate } from '@readme/openapi-parser';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { connect, RefusedError } from '../../client/index.js';
import { startGateway } from '../../gateway/index.js';
import { openStore } from '../../store/open.js';
import { UsageError } from '../../support/errors.js';
import { requester } from '../support/chat.js';
import { eventually, freePort, type Stage, says, stage } from '../support/index.js';
import { collect, eventsIn, latch } from './support.js';

let errand: Stage;
let path: string;
let id: string;
beforeAll(async () => {
  errand = await stage({ config: { gateway: { slowReaderTimeout: '2s', messagesPerMinute: 5 } } });
});
afterAll(() => errand.stop());
beforeEach(() => {
  errand.model.reset();
  id = `shop/ä ${errand.chat().id}`;
  path = `/v1/conversations/${encodeURIComponent(id)}`;
});

const json = async (...args: Parameters<Stage['request']>) => (await errand.request(...args)).json();
const isReply = ({ event }) => event === 'reply';
const textOf = (events) => events.flatMap(({ event, data }) => (event === 'delta' ? data.text : [])).join('');

async function anotherGateway(options = {}) {
  const gateway = await startGateway({ client: errand.client, config: errand.config, port: 0, env: {}, ...options });
  onTestFinished(gateway.stop);
  return { ...gateway, request: requester(gateway.url) };
}

describe('a conversation over HTTP', () => {
  it('gives replies, state, pages of the transcript and a trace', async () => {
    expect((await errand.request(`${path}/messages`)).status).toBe(404);
    const reply = await json(`${path}/messages`, { text: 'Hello' }, { 'idempotency-key': '"m1"' });
    expect(reply).toMatchObject({ conversationId: id, messageId: 'm1', kind: 'answer' });
    expect(await json(path)).toMatchObject({ phase: 'idle', lastReply: reply });
    const first = await json(`${path}/messages?limit=1`);
    const second = await json(`${path}/messages?after=${first.next}`);
    expect([first, second].map(({ messages }) => messages.map(({ text }) => text))).toEqual([['Hello'], [reply.text]]);
    expect((await json(`${path}/messages/m1/trace`)).trace.map(({ kind }) => kind)).toContain('proposal');
  });

  it('answers 202 to a caller that will not wait', async () => {
    const response = await errand.request(`${path}/messages`, { text: 'Hello' }, { prefer: 'respond-async' });
    const { messageId } = await response.json();
    expect(response.status).toBe(202);
    await eventually(async () => (await json(path)).lastReply.messageId === messageId);
  });

  it('answers 202 to a notice for later, with the id that its reply will have', async () => {
    const notice = { id: 'n1', text: 'Your visit is today.', at: new Date(Date.now() + 500).toISOString() };
    expect((await errand.request(`${path}/notify`, notice)).status).toBe(404);
    const response = await errand.request(`${path}/notify`, { ...notice, userId: 'ann' });
    expect([response.status, await response.json()]).toEqual([202, { conversationId: id, messageId: 'n1' }]);
    await eventually(async () => (await json(path)).lastReply.messageId === 'n1');
  });

  it('keeps every digit of a long integer', async () => {
    const body = '{"id":"m1","text":"Hello","context":{"customerId":9007199254740993}}';
    await fetch(`${errand.url}${path}/messages`, { method: 'POST', body });
    expect((await errand.client.trace(id, 'm1')).input.payload.context).toEqual({ customerId: '9007199254740993' });
  });

  it.each([
    ['broken JSON', '{"text":', 400, /not JSON/],
    ['bytes that are not UTF-8', Buffer.from('{"text":"\xe4"}', 'latin1'), 400, /UTF-8/],
    ['a wrong type', '{"text":5}', 400, /^text:/],
    ['an unknown field', '{"text":"a","userID":"ann"}', 400, /userID.*userId/],
    ['deep nesting', `{"text":"a","context":{"a":${'['.repeat(9000)}${']'.repeat(9000)}}}`, 400, /deeper/],
    ['an unknown channel', '{"text":"a","replyTo":{"channel":"constructor","address":"1"}}', 400, /not configured/],
    ['long text', JSON.stringify({ text: 'ä'.repeat(40_000) }), 413, /65536 bytes/],
    ['a flood of values', JSON.stringify({ text: 'a', history: Array(300_000).fill(1) }), 413, /values/],
    ['a large body', Buffer.alloc(17 * 1024 * 1024), 413, /limit of 16 MiB/],
  ])('refuses %s with a problem document', async (_, body, status, detail) => {
    const response = await fetch(`${errand.url}${path}/messages`, { method: 'POST', body });
    expect([response.status, response.headers.get('content-type')]).toEqual([status, 'application/problem+json']);
    expect(await response.json()).toMatchObject({ status, detail: expect.stringMatching(detail) });
    expect(await errand.client.state(id)).toBeUndefined();
  });

  it("blames a caller for a cursor of its own making, and never for Errand's faults", async () => {
    await json(`${path}/messages`, { text: 'Hello' });
    expect((await errand.request(`${path}/messages?after=soon`)).status).toBe(400);
    const failedTurn = new RefusedError({ code: 'internal', detail: 'Errand failed on this signal.' });
    for (const fault of [
      failedTurn,
      new TypeError('A bug'),
      new UsageError('Add that key to ERRAND_ENCRYPTION_KEY.'),
    ]) {
      const client = { ...errand.client, start: () => Promise.reject(fault), concealing: () => client };
      const { request } = await anotherGateway({ client });
      const responses = await Promise.all([
        request(`${path}/messages`, { text: 'Hi' }),
        request('/v1/chat/completions', { messages: [{ role: 'user', content: 'Hi' }] }),
        request('/orchestrate', { chatId: 'c', message: 'Hi', authorId: 'u', url: '', conversationHistory: [] }),
      ]);
      expect(responses.map(({ status }) => status)).toEqual([500, 500, 500]);
    }
  });

  it("limits one user's rate and spares the others", async () => {
    for (let n = 0; n < 5; n++) await json(`${path}/messages`, { id: 'm1', text: 'Hello', userId: 'eager' });
    const refused = await errand.request(`${path}/messages`, { text: 'Hello', userId: 'eager' });
    expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);
    expect((await errand.request(`${path}2/messages`, { text: 'Hello', userId: 'calm' })).status).toBe(200);
  });
});

describe('events', () => {
  it('resume on another gateway with no gap or repeat', async () => {
    const pieces = Array.from({ length: 8 }, (_, n) => `Sentence ${n} is here.\n`);
    errand.model.when('story', says(pieces, { pace: 60 }));
    const gateway = await anotherGateway();
    const stream = await gateway.request(`${path}/events`);
    const replied = json(`${path}/messages`, { text: 'A story' });
    const before = await collect(eventsIn(stream), ({ event }) => event === 'delta');
    await gateway.stop();
    const resumed = await errand.request(`${path}/events`, undefined, { 'last-event-id': before.at(-1).id });
    expect(textOf([...before, ...(await collect(eventsIn(resumed), isReply))])).toBe((await replied).text);
  });

  it('reach many readers, who see no refusal', async () => {
    await json(`${path}/messages`, { text: 'Hello' });
    const streams = await Promise.all(Array.from({ length: 100 }, () => errand.request(`${path}/events`)));
    await errand.store.events.append(id, [
      { type: 'refusal', data: { messageId: 'x', code: 'malformed', detail: '' } },
    ]);
    await json(`${path}/notify`, { text: 'Your parcel is late.' });
    for (const seen of await Promise.all(streams.map((stream) => collect(eventsIn(stream), isReply)))) {
      expect(seen.map(({ event }) => event)).toEqual(['delta', 'reply']);
    }
  });

  it('stop for a reader that takes nothing', async () => {
    await json(`${path}/messages`, { text: 'Hello' });
    const [response] = await once(get(`${errand.url}${path}/events`), 'response');
    onTestFinished(() => void response.destroy());
    const delta = { type: 'delta', data: { messageId: 'x', text: 'x'.repeat(200_000) } };
    await errand.store.events.append(id, Array(100).fill(delta));
    await eventually(async () => /open_streams 0/.test(await (await errand.request('/metrics')).text()));
    await expect(collect(response)).rejects.toThrow('aborted');
  });
});

describe('the gateway', () => {
  it('describes itself in valid OpenAPI', async () => {
    const document = await json('/openapi.json');
    expect(await validate(structuredClone(document))).toMatchObject({ valid: true });
    const { schema } = document.paths['/v1/conversations/{id}/messages'].post.requestBody.content['application/json'];
    expect([schema.required, 'stamp' in schema.properties]).toEqual([['text'], false]);
  });

  it('counts requests by route, with no ids', async () => {
    await errand.request(path);
    const metrics = await (await errand.request('/metrics')).text();
    expect(metrics).toContain('_count{method="GET",route="/v1/conversations/:id",status="404"}');
    expect(metrics).not.toContain(id.slice(-12));
  });

  it('answers 503 while Temporal is down, and still serves what the store has', async () => {
    await json(`${path}/messages`, { text: 'Hello' });
    const address = `127.0.0.1:${await freePort()}`;
    const client = await connect({ store: errand.store, temporal: { ...errand.temporal, address } });
    onTestFinished(() => client.close());
    const { request } = await anotherGateway({ client });
    const responses = await Promise.all([
      request(`${path}/messages`, { text: 'Hi' }),
      request('/healthz'),
      request(path),
    ]);
    expect(responses.map(({ status }) => status)).toEqual([503, 503, 200]);
  });

  it('answers 503 while the store is down', async () => {
    const store = await openStore({ dataDir: `${errand.dir}/closed` });
    await store.close();
    const { request } = await anotherGateway({ client: await connect({ store, temporal: errand.temporal }) });
    expect((await request(`${path}/messages`, { text: 'Hi' })).status).toBe(503);
  });

  it('tells a waiting caller how to go on when it stops', async () => {
    const held = latch();
    errand.model.when('Hold', says('At last.', { wait: held.opened }));
    const gateway = await anotherGateway();
    const waiting = gateway.request(`${path}/messages`, { text: 'Hold' });
    await eventually(() => errand.model.requests.length > 0);
    await gateway.stop();
    held.open();
    const { status, messageId } = await (await waiting).json();
    expect(status).toBe(503);
    expect((await json(`${path}/messages`, { id: messageId, text: 'Hold' })).text).toBe('At last.');
    expect(errand.model.requests).toHaveLength(1);
  });

  it('says in one line why it cannot listen', async () => {
    await expect(anotherGateway({ port: Number(new URL(errand.url).port) })).rejects.toThrow(/^Port \d+ is in use.*$/);
    await expect(anotherGateway({ host: '0.0.0.0' })).rejects.toThrow(/Set ERRAND_API_KEY/);
  });

  it('refuses a foreign Host or Origin when it has no key', async () => {
    const statusWith = async (headers) => {
      const [response] = await once(get(`${errand.url}/healthz`, { headers }), 'response');
      return response.resume().statusCode;
    };
    const foreign = [
      { host: 'shop.example' },
      { host: '127.0.0.1.example' },
      { origin: 'null' },
      { origin: 'http://127.0.0.1' },
    ];
    expect(await Promise.all(foreign.map(statusWith))).toEqual([403, 403, 403, 403]);
    expect(await statusWith({ origin: errand.url })).toBe(200);
  });
});
