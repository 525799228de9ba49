import { defaultPayloadConverter } from '@temporalio/common';
import { expect, it } from 'vitest';
import { openTemporal } from '../../client/workflows.js';
import { HISTORY_VERSION, patchIdOf } from '../../protocol/version.js';
import { calls, eventually, fails, MODEL_KEY, respond, SHOP_TOKEN, says, serve } from '../support/index.js';
import { idle, running } from './support.js';

const bells = { product: 'bell', quantity: 2 };
const never = new Promise(() => {});

it('replays every kind of turn the same, and reaches nothing outside', async () => {
  const heard: string[] = [];
  const outside = await serve(({ url = '' }, response, body) => {
    heard.push(url);
    respond(response, 200, { allow: !body.includes(url === '/input' ? 'rude' : 'leak'), text: 'Ask the staff.' });
  });
  const errand = await running({
    config: ({ shop }) => ({
      tools: [
        { openapi: './shop.json', baseUrl: shop.url, headers: { Authorization: `Bearer ${SHOP_TOKEN}` } },
        {
          client: {
            name: 'getLocation',
            description: 'Where the user is',
            parameters: { type: 'object' },
            readOnly: true,
          },
        },
      ],
      overrides: { refundOrder: { confirm: 'approver' }, listOrders: { bind: { customerId: 'context.customerId' } } },
      guardrails: {
        input: [{ deny: 'forbidden' }, { url: `${outside.url}/input` }],
        output: [{ url: `${outside.url}/output` }],
      },
      fallback: { url: `${outside.url}/fallback` },
      channels: { sms: { url: `${outside.url}/sms`, secret: `whsec_${'a'.repeat(32)}` } },
    }),
  });
  errand.owned(outside);
  const { model, shop, client, store } = errand;
  const chat = (id: string, always = {}) => errand.chat(always, id);
  model.when('bells', calls('placeOrder', bells));
  model.when('Refund', calls('refundOrder', { orderId: 'A-1001' }));
  model.when('A-1001?', calls('getOrder', { orderId: 'A-1001' }));
  model.when('near me', calls('getLocation'));
  model.when('my orders', calls('listOrders'));
  model.when('delivery', calls('quoteDelivery', { speed: 'express' }));
  model.when('Close', calls('closeAccount'));
  model.when('hours', calls('getOpeningHours'), says('A leak.'));
  model.when('slowly', says('Never said.', { wait: never }));
  model.when('broken', fails(400));
  model.when('attached', calls('getOrder', { orderId: 'F-6006' }));

  const dialogue = chat('dialogue', {
    userId: 'mari',
    timeZone: 'Pacific/Auckland',
    context: { customerId: 'c-1', apiToken: 'context-token' },
  });
  await dialogue.say('Price of express delivery', { replyTo: { channel: 'sms', address: '1' } });
  await dialogue.say('tomorrow');
  shop.on('listOrders', { body: { echoed: SHOP_TOKEN } });
  await dialogue.say('List my orders');
  await dialogue.say('List my orders');
  await dialogue.say('What is the capital of Peru?');
  await client.notify('dialogue', { text: 'It has shipped.' });
  await client.handover('dialogue', { to: 'human' });
  await dialogue.say('Hello?');
  await client.handover('dialogue', { to: 'assistant' });

  const decisions = chat('decisions', { userId: 'mari' });
  await decisions.say('Refund A-1001');
  const { pending } = await decisions.say('Buy 2 bells');
  await client.decide('decisions', { callId: pending[1].callId, decision: 'approve', args: { ...bells, quantity: 3 } });
  await client.decide('decisions', { callId: pending[0].callId, decision: 'deny', by: 'boss', reason: 'Too late' });
  const located = await decisions.say('What is near me?');
  await client.result('decisions', { callId: located.pending[0].callId, result: { city: 'Tartu' } });

  const unknown = chat('unknown');
  shop.on('closeAccount', { status: 500 });
  const [lost] = (await unknown.approve(await unknown.say('Close my account'))).calls;
  await unknown.say('Close my account');
  await client.settle('unknown', { callId: lost.callId, status: 'ok', by: 'boss' });
  await store.pauses.set('placeOrder', true);
  await unknown.say('Buy 2 bells');
  await store.pauses.set('placeOrder', false);

  const guarded = chat('guarded');
  for (const text of ['A forbidden word', 'A rude word', 'Your hours?', 'The model is broken']) await guarded.say(text);
  await guarded.say('See the attached', {
    attachments: [{ name: 'a.txt', mediaType: 'text/plain', bytes: Buffer.from('Order F-6006') }],
  });

  const hasty = chat('hasty');
  let release = () => {};
  const held = () => new Promise<void>((resolve) => (release = resolve));
  model.next(calls('placeOrder', bells, { wait: held() }));
  await client.post('hasty', 'Buy 2 bells');
  const early = await client.start('hasty', { name: 'message', payload: { text: 'yes' } });
  release();
  await early.reply();
  await client.cancel('hasty');
  shop.on('getOrder', { wait: held(), status: 404 });
  const asked = shop.requests.length;
  await client.post('hasty', 'Where is A-1001?');
  await eventually(() => shop.requests.length > asked);
  const steering = await client.start('hasty', {
    name: 'message',
    payload: { text: 'In Estonian, please', steer: true },
  });
  release();
  await steering.reply();
  const slow = hasty.say('Think slowly');
  await eventually(() => JSON.stringify(model.requests.at(-1)).includes('slowly'));
  await Promise.all([client.cancel('hasty'), slow]);

  const exported = await errand.exported();
  const turnsOf = (id: string) => exported.find((each) => each.id === id).turns;
  const kindsOf = (id: string) => turnsOf(id).map((turn) => turn.expect.kind);
  expect(kindsOf('guarded')).toEqual(['blocked', 'blocked', 'blocked', 'error', 'answer']);
  expect(kindsOf('hasty')).toEqual(['confirmation', 'confirmation', 'cancelled', 'answer', 'cancelled', 'cancelled']);
  expect(turnsOf('hasty')[3].joined).toMatchObject([{ text: 'In Estonian, please' }]);
  expect(turnsOf('unknown').flatMap((turn) => turn.expect.calls.map(({ status }) => status))).toEqual([
    'unknown',
    'denied',
    'ok',
    'denied',
  ]);
  expect(exported[0].version).toBe(1);
  for (const secret of [SHOP_TOKEN, MODEL_KEY, 'context-token']) expect(JSON.stringify(exported)).not.toContain(secret);

  await eventually(async () => (await store.outbox.list({ limit: 1 })).length === 0);
  const traffic = () => [model.requests.length, shop.requests.length, heard.length];
  const before = traffic();
  expect(await errand.replay(exported)).toMatchObject({ code: 0, same: 5, differences: [], notes: [], stderr: '' });
  expect(traffic()).toEqual(before);
  expect(await errand.exported()).toEqual(exported);
}, 90_000);

it('follows the recorded clock through an expiry', async () => {
  const errand = await running({ config: { limits: { taskTtl: '1s' } } });
  errand.model.when('bells', calls('placeOrder', bells));
  const chat = errand.chat();
  await chat.say('Buy 2 bells');
  await eventually(async () => (await errand.client.turns(chat.id)) === 2);
  const exported = await errand.exported(chat.id);
  expect(exported[0].turns[1]).toMatchObject({ signal: 'expire', expect: { calls: [{ status: 'skipped' }] } });
  expect(await errand.replay(exported)).toMatchObject({ code: 0 });

  errand.written.limits = { taskTtl: '1h' };
  expect((await errand.replay(exported)).differences).toMatchObject([{ turn: 2, fields: ['pending', 'calls'] }]);
});

it('shows what a changed configuration changes, and says that the prompt differs', async () => {
  const errand = await running();
  errand.model.when('bells', calls('placeOrder', bells));
  const chat = errand.chat();
  await chat.say('Buy 2 bells');
  await chat.say('yes');
  const exported = await errand.exported();

  errand.written.instructions = 'Be curt.';
  expect(await errand.replay(exported)).toMatchObject({ code: 0, notes: [{ note: 'prompt', turns: 2 }] });
  errand.written.overrides = { placeOrder: { confirm: 'none', template: 'Ordered {{ result.id }}.' } };
  const { code, differences } = await errand.replay(exported);
  expect([code, differences[0].kind, differences[0].reply.text]).toEqual([
    1,
    'confirmation skipped',
    'Ordered D-4004.',
  ]);
  expect(errand.shop.requests).toHaveLength(1);
});

it('replays a question that was recorded without a second try by the model', async () => {
  const errand = await idle();
  const model = [{ calls: [{ name: 'placeOrder', arguments: '{"product":"bell","quantity":99}' }] }];
  const turns = [{ text: 'Buy 99 bells', expect: { kind: 'question', missing: ['quantity'] }, recorded: { model } }];
  expect(await errand.replay([{ turns }])).toMatchObject({ differences: [], notes: [] });
});

it('judges each turn of a live model from the recorded state', async () => {
  const errand = await running();
  const { model, shop } = errand;
  model.when('Buy', calls('placeOrder', { product: 'bell' }));
  const chat = errand.chat();
  for (const text of ['Buy bells', '2', 'yes']) await chat.say(text);
  const exported = await errand.exported();

  model.when('Buy', calls('searchProducts', { query: 'bells' }));
  const result = await errand.replay(exported, '--model', 'live');
  expect(result.differences).toMatchObject([
    { turn: 1, reply: { calls: [{ tool: 'searchProducts', status: 'skipped' }] } },
  ]);
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain('D-4004');
  expect(JSON.stringify(model.requests.at(-1).messages)).not.toContain('searchProducts');
  expect(shop.requests).toHaveLength(1);
});

it('exports by id, time or sample', async () => {
  const errand = await running();
  for (const id of ['a', 'b', 'c']) await errand.chat({}, id).say('Hello');
  const ids = async (...args: string[]) => (await errand.exported(...args)).map(({ id }) => id);
  expect(await ids('c', 'a')).toEqual(['c', 'a']);
  expect(await ids('--since', '1h')).toEqual(['a', 'b', 'c']);
  expect(new Set(await ids('--sample', '2')).size).toBe(2);
  expect(await errand.run('export', '--since', '1ms')).toMatchObject({ code: 0, stdout: '' });
  expect(await errand.run('export', 'a', 'nobody')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('"nobody"'),
  });
});

it('names an open conversation whose history this code could not carry on', async () => {
  const errand = await running();
  await errand.chat({}, 'sound').say('Hello');
  const { taskQueue } = errand.temporal;
  const client = await openTemporal(errand.temporal);
  errand.owned({ stop: () => client.connection.close() });
  const check = async () => {
    const { code, stdout } = await errand.run('replay', '--histories', '--json');
    return JSON.parse(stdout).conversations === 1 && { code, ...JSON.parse(stdout) };
  };
  expect(await eventually(check)).toMatchObject({ code: 0, failures: [] });

  // As code that was changed without a new HISTORY_VERSION would have it, this one began with an activity.
  const service = client.workflowService;
  const elsewhere = { namespace: 'default', taskQueue: { name: `${taskQueue}-old` } };
  await client.start('conversation', { workflowId: 'conversation:old', taskQueue: elsewhere.taskQueue.name });
  const { taskToken } = await client.withDeadline(Date.now() + 60_000, () => service.pollWorkflowTaskQueue(elsewhere));
  const activity = {
    ...elsewhere,
    activityId: '1',
    activityType: { name: 'old' },
    startToCloseTimeout: { seconds: 60 },
  };
  const version = defaultPayloadConverter.toPayload([patchIdOf(HISTORY_VERSION)]);
  const mark = { searchAttributes: { indexedFields: { TemporalChangeVersion: version } } };
  const commands = [
    { commandType: 13, upsertWorkflowSearchAttributesCommandAttributes: mark },
    { commandType: 1, scheduleActivityTaskCommandAttributes: activity },
  ];
  await service.respondWorkflowTaskCompleted({ namespace: 'default', taskToken, commands });
  errand.env.TEMPORAL_TASK_QUEUE = elsewhere.taskQueue.name;
  expect(await eventually(check)).toMatchObject({ code: 1, failures: [{ id: 'old' }] });
});
