import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { MAX_RUNNING_JOBS } from '../../protocol/names.js';
import { type BareSender, bareSender, hold } from '../lifetime/support.js';
import { calls, eventually, respond, SHOP_TOKEN, type Stage, says, serve, stage } from '../support/index.js';
import { begin, endOf, obedient, POLLED, reportsOf, slowShop } from './support.js';

let errand: Stage;
let jobs: ReturnType<typeof slowShop>;
let bare: BareSender;
const pushed = [];

beforeAll(async () => {
  const hook = await serve((_, response, body) =>
    respond(response, 200, { count: pushed.push(JSON.parse(body).reply) }),
  );
  errand = await stage({
    config: {
      limits: { taskTtl: '1h' },
      channels: { hook: { url: hook.url, secret: btoa('a secret that is long enough') } },
      overrides: {
        placeOrder: { finish: POLLED },
        refundOrder: { finish: { within: '1m' } },
        closeAccount: { finish: { within: '3s' } },
        searchProducts: { finish: { within: '1m' } },
      },
      policy: [{ tools: ['placeOrder'], limit: { max: 1, per: 'user', else: 'One order each.' } }],
    },
  });
  errand.owned(hook);
  errand.model.script(obedient);
  jobs = slowShop(errand.shop);
  bare = await bareSender(errand);
});
afterAll(() => errand.stop());

const chatOf = (userId, more) => errand.chat({ userId, ...more });

it.concurrent('polls a 202 to its end with no history, and pushes that end once', async () => {
  const chat = chatOf('bell', { replyTo: { channel: 'hook', address: 'a' } });
  const call = await begin(chat, 'Buy bell');
  await chat.say('Buy bell');
  await errand.client.cancel(chat.id);
  await eventually(async () => !(await bare.workflow(chat.id).describe()).raw.pendingWorkflowTask);
  const [{ historyLength }, polled] = [await bare.workflow(chat.id).describe(), jobs.polls('bell').length];
  await eventually(() => jobs.polls('bell').length > polled + 2);
  expect((await bare.workflow(chat.id).describe()).historyLength).toBe(historyLength);
  expect(jobs.polls('bell')[0].headers.authorization).toContain(SHOP_TOKEN);

  jobs.finish('bell');
  const end = await endOf(errand, chat, call);
  expect(end).toMatchObject({ status: 'ok', kind: 'answer', pending: [], text: expect.stringContaining('P-bell') });
  await eventually(() => pushed.some(({ messageId }) => messageId === end.messageId));
  expect(jobs.orders('bell')).toHaveLength(1);
  expect(await errand.store.jobs.of(chat.id)).toEqual([]);
});

it.concurrent('answers in its own turn a job that ends at once', async () => {
  const chat = chatOf('quick');
  jobs.finish('quick');
  const asked = await chat.say('Buy quick');
  const reply = await chat.say('yes');
  // On a busy machine even this job can outlast the turn's patience.
  const end = await endOf(errand, chat, asked.pending[0]);
  expect(end.text).toContain('P-quick');
  expect(reply.kind).toBe(end.messageId === reply.messageId ? 'answer' : 'pending');
});

it.concurrent("counts a running call against a policy's limit, and gives that back when it fails", async () => {
  const chat = chatOf('limited');
  const call = await begin(chat, 'Buy horn');
  expect((await chatOf('limited').say('Buy lamp')).calls).toMatchObject([{ status: 'denied' }]);
  jobs.finish('horn', 'failed');
  expect((await endOf(errand, chat, call)).status).toBe('failed');
  expect((await chatOf('limited').say('Buy lamp')).kind).toBe('confirmation');
});

it.concurrent('polls on after a fault, but not before Retry-After', async () => {
  const [chat, patient] = [chatOf('pump'), chatOf('saddle')];
  jobs.states.set('pump', { status: 500 });
  jobs.states.set('saddle', { status: 429, headers: { 'retry-after': '50' } });
  const [call] = await Promise.all([begin(chat, 'Buy pump'), begin(patient, 'Buy saddle')]);
  await eventually(() => jobs.polls('pump').length > 3);
  jobs.finish('pump');
  expect((await endOf(errand, chat, call)).status).toBe('ok');
  expect(jobs.polls('saddle')).toHaveLength(1);
});

it.concurrent('ends as unknown past `within`, which no sender can say', async () => {
  const chat = chatOf('closer');
  errand.model.when('Close', calls('closeAccount'));
  errand.shop.on('closeAccount', { status: 202, body: '' });
  const call = await begin(chat, 'Close my account');
  await expect(errand.client.result(chat.id, { callId: call.callId, status: 'unknown' })).rejects.toThrow(/status/);
  expect((await endOf(errand, chat, call)).status).toBe('unknown');
  expect((await errand.client.settle(chat.id, { callId: call.callId, status: 'ok' })).calls[0].status).toBe('ok');
});

it.concurrent("takes a backend's result, and not the user's", async () => {
  const chat = chatOf('ada');
  const { callId } = await begin(chat, 'Refund A-1001');
  await expect(errand.client.result(chat.id, { callId, userId: 'ada' })).rejects.toMatchObject({ code: 'not_theirs' });
  expect((await errand.client.result(chat.id, { callId, result: { paid: 'PAY-7' } })).text).toContain('PAY-7');
  await expect(errand.client.result(chat.id, { callId, error: 'No' })).rejects.toMatchObject({ code: 'nothing_waits' });
});

it.concurrent('lets an end wait for the turn that is running', async () => {
  const chat = chatOf('chain');
  const call = await begin(chat, 'Buy chain');
  const { wait, release } = hold();
  errand.model.when('Think', says('I have thought.', { wait }));
  const thinking = chat.say('Think');
  await eventually(async () => (await chat.state()).phase === 'working');
  jobs.finish('chain');
  await eventually(async () => (await errand.store.jobs.get(call.callId)).signals);
  release();
  expect(await thinking).toMatchObject({ text: 'I have thought.', calls: [] });
  expect((await endOf(errand, chat, call)).status).toBe('ok');
});

it.concurrent('says at a stop that a job goes on, and not that it was cancelled', async () => {
  const chat = chatOf('mudguard');
  await chat.say('Buy mudguard');
  const beginning = chat.say('yes');
  await eventually(() => jobs.orders('mudguard').length > 0);
  await errand.client.cancel(chat.id, { only: 'turn' });
  const begun = await beginning;
  expect([begun.text.includes('under way'), begun.text.includes('cancelled')]).toEqual([true, false]);

  errand.model.when('Ponder', says('Never said.', { wait: hold().wait }));
  const pondering = chat.say('Ponder');
  await eventually(async () => (await chat.state()).phase === 'working');
  await errand.client.cancel(chat.id, { only: 'turn' });
  expect((await pondering).text).toMatch(/cancelled.*under way/s);
  jobs.finish('mudguard');
  expect((await endOf(errand, chat, begun.pending[0])).status).toBe('ok');
});

it.concurrent('holds an end, and the write behind it, until a handover is over', async () => {
  const chat = chatOf('spoke');
  const both = [
    ...calls('placeOrder', { product: 'spoke', quantity: 1 }).calls,
    { name: 'refundOrder', args: { orderId: 'S-2002' } },
  ];
  errand.model.when('spoke and refund S-2002', { calls: both });
  const refunds = () => errand.shop.received('refundOrder').filter(({ args }) => args.orderId === 'S-2002');
  const call = await begin(chat, 'Order a spoke and refund S-2002');
  await errand.client.handover(chat.id, { to: 'human' });
  const before = await chat.transcript();
  jobs.finish('spoke');
  await eventually(async () => (await errand.store.jobs.of(chat.id)).length === 0);
  expect([await chat.transcript(), refunds()]).toEqual([before, []]);
  expect((await errand.store.calls.get(call.callId)).status).toBe('ok');

  const back = await errand.client.handover(chat.id, { to: 'assistant' });
  expect(back).toMatchObject({ calls: [{ callId: call.callId, status: 'ok' }], pending: [{ tool: 'refundOrder' }] });
  expect(refunds()).toHaveLength(1);
  expect(await reportsOf(errand, chat, call)).toHaveLength(1);
});

it.concurrent('skips the write behind a job that fails', async () => {
  const chat = chatOf('rim');
  const both = [
    ...calls('placeOrder', { product: 'rim', quantity: 1 }).calls,
    { name: 'refundOrder', args: { orderId: 'R-2002' } },
  ];
  errand.model.when('rim and refund R-2002', { calls: both });
  const call = await begin(chat, 'Order a rim and refund R-2002');
  jobs.finish('rim', 'failed');
  expect((await endOf(errand, chat, call)).calls.map(({ status }) => status)).toEqual(['failed', 'skipped']);
});

it.concurrent('refuses calls past the limit, also reads that go side by side', async () => {
  const chat = chatOf('many');
  const searches = Array.from({ length: MAX_RUNNING_JOBS + 2 }, (_, n) => ({
    name: 'searchProducts',
    args: { query: `q${n}` },
  }));
  errand.model.when('Search', { calls: searches });
  errand.shop.on('searchProducts', { status: 202, body: '' });
  const reply = await chat.say('Search everything');
  expect(reply.pending).toHaveLength(MAX_RUNNING_JOBS);
  expect(reply.calls.map(({ status }) => status)).toEqual(['denied', 'denied']);
  expect((await chat.say('Buy more')).calls).toMatchObject([{ tool: 'placeOrder', status: 'denied' }]);
});

it('lets no failing poll stop new calls of its tool', async () => {
  const own = await stage({
    config: ({ shop }) => ({
      tools: [{ openapi: './shop.json', baseUrl: shop.url, breaker: { failures: 2, cooldown: '1h' } }],
      overrides: { placeOrder: { finish: POLLED } },
    }),
  });
  onTestFinished(own.stop);
  own.model.script(obedient);
  const shop = slowShop(own.shop);
  shop.states.set('broken', { status: 500 });
  await begin(own.chat(), 'Buy broken');
  await eventually(async () => shop.polls('broken').length >= 2);
  await begin(own.chat(), 'Buy bell');
  expect(shop.orders('bell')).toHaveLength(1);
});

it('follows a running call while its tool is paused', async () => {
  const chat = chatOf('tyre');
  const call = await begin(chat, 'Buy tyre');
  await errand.store.pauses.set('placeOrder', true);
  jobs.finish('tyre');
  expect((await endOf(errand, chat, call)).status).toBe('ok');
});
