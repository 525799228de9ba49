// What one assistant has never serves another. Most of them here inherit the very same settings.

import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { createActivities } from '../../workers/activities.js';
import { bareSender } from '../lifetime/support.js';
import {
  calls,
  eventually,
  MODEL_KEY,
  type Model,
  ROOT,
  respond,
  SHOP_TOKEN,
  type Shop,
  type Stage,
  says,
  serve,
  stage,
  startModel,
  startShop,
} from '../support/index.js';

const secretOf = (name: string) => Buffer.from(name.repeat(8)).toString('base64');
const heard = [];
let errand: Stage;
let outside: Awaited<ReturnType<typeof serve>>;
let shop: Shop;
let model: Model;

beforeAll(async () => {
  [shop, model] = await Promise.all([startShop(), startModel()]);
  // Stands for the channels and the API's description, and relays to the model so that its key is seen.
  outside = await serve(async ({ url, headers }, response, body) => {
    heard.push({ url, headers, body });
    if (url === '/v1/chat/completions') {
      const answer = await fetch(`${model.baseUrl}/chat/completions`, { method: 'POST', body });
      return respond(response, 200, await answer.text(), { 'content-type': answer.headers.get('content-type') });
    }
    respond(response, 200, url === '/shop.json' ? shop.document : {});
  });
  const channelsOf = (name) => ({ sms: { url: `${outside.url}/sms/${name}`, secret: secretOf(name) } });
  const shopWith = (token) => ({
    openapi: `${outside.url}/shop.json`,
    baseUrl: shop.url,
    headers: { Authorization: `Bearer ${token}` },
    breaker: { failures: 1, cooldown: '1h' },
  });
  const notes = { mcp: { command: process.execPath, args: [join(ROOT, 'test/tools/mcp-server.js'), 'legacy'] } };
  errand = await stage({
    shop,
    model,
    config: {
      model: { baseUrl: `${outside.url}/v1` },
      memory: true,
      tools: [shopWith(SHOP_TOKEN), notes],
      overrides: {
        pid: { readOnly: true },
        searchProducts: { attempts: 1 },
        placeOrder: { confirm: 'none', finish: { poll: '100ms', within: '1m' } },
      },
      policy: [{ tools: ['getOpeningHours'], limit: { max: 1, per: 'user', else: 'Only once.' } }],
      channels: channelsOf('errand'),
      assistants: {
        twin: {},
        north: {
          instructions: 'You work for Northern Skis.',
          model: { name: 'northern', baseUrl: `${outside.url}/v1`, apiKey: 'north-key' },
          tools: [shopWith('north-token'), { ...notes, include: ['pid'] }],
          channels: channelsOf('north'),
        },
        keyless: { model: { name: 'keyless', baseUrl: `${outside.url}/v1` }, channels: {} },
      },
    },
  });
});
afterAll(() => errand.stop().then(() => Promise.all([outside.stop(), shop.stop(), model.stop()])));
beforeEach(() => {
  model.reset();
  shop.reset();
});

const chatOf = (assistant, more = {}) => errand.chat({ assistant, userId: 'ann', ...more });
const statusOf = async (assistant, text) => (await chatOf(assistant).say(text)).calls.at(-1).status;
const requestsTo = (path) => heard.filter(({ url }) => url.startsWith(path));

it('reads a description once, and starts an MCP server once', async () => {
  expect(requestsTo('/shop.json')).toHaveLength(1);
  model.when('process', calls('pid'));
  const replies = await Promise.all([undefined, 'twin', 'north'].map((name) => chatOf(name).say('Which process?')));
  expect(replies[0].text).toMatch(/\d/);
  expect(new Set(replies.map(({ text }) => text)).size).toBe(1);
});

it('gives each its own instructions, model key and credentials', async () => {
  model.when('Where', calls('getOrder', { orderId: 'A-1001' }));
  const seen = [];
  for (const name of [undefined, 'north', 'keyless']) {
    await chatOf(name).say('Where is A-1001?');
    const { headers, body } = requestsTo('/v1').at(-1);
    seen.push([headers.authorization, body.includes('Northern Skis'), shop.requests.at(-1).headers.authorization]);
  }
  expect(seen).toEqual([
    [`Bearer ${MODEL_KEY}`, false, `Bearer ${SHOP_TOKEN}`],
    ['Bearer north-key', true, 'Bearer north-token'],
    [undefined, false, `Bearer ${SHOP_TOKEN}`],
  ]);
  // The same user made the same read three times, and no cache answered.
  expect(shop.requests).toHaveLength(3);
});

it('keeps notes apart, even the same one', async () => {
  model.when('tandem', calls('remember', { note: 'Rides a tandem.' }));
  const recalls = async (name) => {
    await chatOf(name, { userId: 'bo' }).say('What do I ride?');
    return JSON.stringify(model.requests.at(-1)).includes('Rides a tandem');
  };
  await chatOf('twin', { userId: 'bo' }).say('I ride a tandem');
  expect([await recalls('twin'), await recalls(undefined), await recalls('north')]).toEqual([true, false, false]);
  await chatOf(undefined, { userId: 'bo' }).say('I ride a tandem');
  expect([await recalls(undefined), await recalls('north')]).toEqual([true, false]);
});

it('pushes to its own channel of a name, with its own secret', async () => {
  const replyTo = { channel: 'sms', address: '555' };
  await chatOf(undefined, { replyTo }).say('Hello');
  await errand.client.notify('begun', { text: 'Your skis are in.', userId: 'ann', assistant: 'north', replyTo });
  await eventually(async () => (await errand.store.outbox.list({ limit: 1 })).length === 0);

  const opened = (name) =>
    requestsTo(`/sms/${name}`).map(({ body, headers }) => new Webhook(secretOf(name)).verify(body, headers).reply.text);
  expect([opened('errand'), opened('north')]).toEqual([['How can I help?'], ['Your skis are in.']]);
  await expect(chatOf('keyless', { replyTo }).say('Hello')).rejects.toThrow('there is no channel "sms"');
});

it('pauses a tool for one alone', async () => {
  model.when('Where', calls('getOrder', { orderId: 'A-1001' }));
  for (const [paused, other] of [
    ['twin', 'errand'],
    ['errand', 'twin'],
  ]) {
    await errand.store.scopedTo(paused).pauses.set('getOrder', true);
    const statuses = [await statusOf(paused, 'Where is A-1001?'), await statusOf(other, 'Where is A-1001?')];
    await errand.store.scopedTo(paused).pauses.set('getOrder', false);
    expect(statuses.map((status) => status === 'ok')).toEqual([false, true]);
  }
});

it('counts a limit for each', async () => {
  model.when('hours', calls('getOpeningHours'));
  const statuses = [];
  for (const name of [undefined, 'twin', 'twin', undefined]) statuses.push(await statusOf(name, 'Your hours?'));
  expect(statuses).toEqual(['ok', 'ok', 'denied', 'denied']);
});

it('opens a circuit for one alone, on a source that both use', async () => {
  model.when('wax', calls('searchProducts', { query: 'wax' }));
  shop.on('searchProducts', { status: 503 });
  await statusOf('twin', 'Any wax?');
  shop.reset();
  expect([await statusOf('twin', 'Any wax?'), await statusOf(undefined, 'Any wax?')]).toEqual(['failed', 'ok']);
  expect(shop.requests).toHaveLength(1);
});

it("does not take one's slow model for another's", async () => {
  const { workflow, signal, replyTo } = await bareSender(errand);
  /** In a bare sender's turn, a step whose model is not known to be quick is a regular activity. */
  const isTakenForSlow = async (name) => {
    const chat = chatOf(name);
    await chat.say('Hello');
    const before = (await workflow(chat.id).fetchHistory()).events.length;
    await signal(chat.id, 'message', { id: 'bare', userId: await errand.client.owner(chat.id), text: 'Hello' });
    await replyTo(chat.id, 'bare');
    const since = (await workflow(chat.id).fetchHistory()).events.slice(before);
    return since.some((event) => event.activityTaskScheduledEventAttributes?.activityType.name === 'propose');
  };
  model.next(says('At last.', { wait: 2100 }));
  await chatOf('north').say('Hello');
  // Quick steps make up for a slow one, but only an assistant's own.
  await eventually(async () => !(await isTakenForSlow('keyless')));
  expect(await isTakenForSlow('north')).toBe(true);
});

it('polls a job with the credentials of the assistant that began it', async () => {
  model.when('Buy', calls('placeOrder', { product: 'wax', quantity: 1 }));
  shop.on('placeOrder', { status: 202, headers: { location: '/orders/D-4004' } });
  await chatOf('north').say('Buy 1 wax');
  const poll = await eventually(() => shop.received('getOrder')[0]);
  expect(poll.headers.authorization).toBe('Bearer north-token');
});

it('names the assistant whose tools do not fit the rules that it inherits', async () => {
  const config = {
    ...errand.config,
    tools: errand.config.tools.slice(0, 1),
    overrides: { getOrder: {} },
    assistants: { south: { tools: [] } },
  };
  await expect(createActivities({ config, store: errand.store, searchable: Promise.resolve(false) })).rejects.toThrow(
    /^Assistant "south": Override "getOrder" matches no tool.*\n.*Give it its own, or none: `overrides: {}`, `policy: \[\]`/,
  );
});
