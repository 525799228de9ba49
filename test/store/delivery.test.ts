import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { Webhook } from 'standardwebhooks';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { Reply } from '../../protocol/reply.js';
import type { Store } from '../../store/store.js';
import { parseConfig } from '../../support/load-config.js';
import { startDelivery } from '../../workers/deliver/index.js';
import { eventually, respond, serve } from '../support/http.js';
import { commit, onEachDatabase, open, turnOf, withoutSafetyNet } from './stores.js';

const secret = `whsec_${Buffer.alloc(32, 5).toString('base64')}`;

type Received = { path?: string; headers: IncomingHttpHeaders; body: string; reply: Reply };

async function receiver(
  answer = (response: ServerResponse, _push: Received, _count: number) => respond(response, 200),
) {
  const received: Received[] = [];
  const { url, stop } = await serve(({ url: path, headers }, response, body) => {
    const push = { path, headers, body, reply: JSON.parse(body).reply };
    answer(response, push, received.push(push));
  });
  onTestFinished(stop);
  return { channel: { url, secret }, received, stop, ids: () => received.map(({ reply }) => reply.messageId) };
}

function deliver(store: Store, settings: object) {
  const delivery = startDelivery({ config: parseConfig(settings, '.'), store });
  onTestFinished(delivery.stop);
}

const reply = (store: Store, turn: number, { channel = 'sms', ...more } = {} as Record<string, string | boolean>) =>
  commit(store, turn, { ...more, state: { replyTo: { channel: String(channel), address: '+372 555' } } });

const drained = (store: Store) => eventually(async () => (await store.outbox.list({ limit: 1 })).length === 0);

onEachDatabase(({ fresh, place }) => {
  it("pushes each reply but a silent one, signed, when woken by another process's commit", async () => {
    withoutSafetyNet();
    const shared = await place();
    const [worker, other] = await Promise.all([shared, shared].map(open));
    const { channel, received, ids } = await receiver();
    deliver(worker, { channels: { sms: channel } });
    await reply(other, 1);
    await drained(worker);
    await reply(other, 2, { silent: true });
    await reply(other, 3, { text: 'Tere 👋 \0' });
    await drained(worker);

    expect(ids()).toEqual(['m1', 'm3']);
    const { body, headers } = received[1];
    expect(new Webhook(secret).verify(body, headers as Record<string, string>)).toEqual({
      address: '+372 555',
      reply: turnOf(3, { text: 'Tere 👋 \0' }).reply,
    });
  });

  it('retries under the same id, follows no redirect, and holds later replies back', async () => {
    const store = await fresh();
    const { channel, received, ids } = await receiver((response, _, count) =>
      respond(response, [500, 307][count - 1] ?? 200, {}, { location: '/elsewhere' }),
    );
    for (const turn of [1, 2]) await reply(store, turn);
    deliver(store, { channels: { sms: channel } });
    await drained(store);
    expect(ids()).toEqual(['m1', 'm1', 'm1', 'm2']);
    expect(new Set(received.map(({ headers }) => headers['webhook-id'])).size).toBe(2);
    expect(new Set(received.map(({ path }) => path))).toEqual(new Set(['/']));
  });

  it('pushes each reply once and in order with several workers', async () => {
    const shared = await place();
    const stores = await Promise.all([shared, shared, shared].map(open));
    const { channel, received } = await receiver();
    for (const store of stores) deliver(store, { channels: { sms: channel } });
    const conversations = Array.from({ length: 40 }, (_, n) => `c${n}`);
    await Promise.all(
      conversations.map(async (conversationId) => {
        for (const turn of [1, 2, 3, 4]) await reply(stores[turn % 3], turn, { conversationId });
      }),
    );
    await drained(stores[0]);
    for (const id of conversations) {
      const own = received.filter(({ reply }) => reply.conversationId === id);
      expect(own.map(({ reply }) => reply.messageId)).toEqual(['m1', 'm2', 'm3', 'm4']);
    }
  });

  it('lets a channel that hangs hold up no other, even in the same conversation', async () => {
    const store = await fresh();
    const [hung, live] = await Promise.all([receiver(() => {}), receiver()]);
    for (let n = 0; n < 40; n++) await reply(store, 1, { conversationId: `c${n}`, channel: 'hung' });
    deliver(store, { channels: { hung: { ...hung.channel, timeout: '5m' }, sms: live.channel } });
    await reply(store, 2, { conversationId: 'c0' });
    await eventually(() => live.received.length > 0 && hung.received.length > 0);
    expect(live.ids()).toEqual(['m2']);
    await hung.stop();
  });

  it('takes over a push whose worker died, and ignores that worker afterwards', async () => {
    const store = await fresh();
    const { channel, received } = await receiver();
    await reply(store, 1);
    const [lost] = await store.outbox.take('sms', { limit: 9, leaseMs: 0 });
    const [held] = await eventually(async () => {
      const taken = await store.outbox.take('sms', { limit: 9, leaseMs: 300 });
      return taken.length > 0 && taken;
    });
    await store.outbox.abandon({ ...lost, error: 'late' });
    deliver(store, { channels: { sms: channel } });
    await drained(store);
    expect(received.map(({ headers }) => headers['webhook-id'])).toEqual([held.id]);
  });

  it('abandons a push that keeps failing, shows it, and goes on to the next', async () => {
    const store = await fresh();
    const { channel, ids } = await receiver((response, { reply }) =>
      respond(response, reply.messageId === 'm1' ? 400 : 200),
    );
    for (const turn of [1, 2]) await reply(store, turn);
    deliver(store, { channels: { sms: { ...channel, giveUpAfter: '300ms' } } });
    await eventually(() => ids().includes('m2'));
    expect((await store.outbox.list({ limit: 1 }))[0]).toMatchObject({ turn: 1, abandoned: true, error: 'HTTP 400' });
    expect(await store.conversations.list({ attention: true, limit: 9 })).toMatchObject([{ id: 'c' }]);
  });

  it('applies the retention', async () => {
    const store = await fresh();
    await commit(store, 1);
    deliver(store, { retention: '10ms' });
    await expect
      .poll(async () => (await store.conversations.look('c')).conversation, { timeout: 30_000 })
      .toBeUndefined();
  });
});

describe('the settings of a channel', () => {
  it.each([
    [{ secret: 'not base64!' }, /channels\.sms\.secret.*whsec_/],
    [{ secret: '' }, /channels\.sms\.secret/],
    [{ url: 'example.com/replies' }, /channels\.sms\.url.*http/],
    [{ url: 'https://me:pw@example.com/' }, /channels\.sms\.url.*password/],
    [{ timeout: 0 }, /channels\.sms\.timeout/],
  ])('refuse %o', (change, message) => {
    const sms = { url: 'https://example.com/replies', secret, ...change };
    expect(() => parseConfig({ channels: { sms } }, '.')).toThrow(message);
  });
});
