// The staff routes, stats and alerts, on a whole Errand.
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { parseConfig } from '../../support/load-config.js';
import { calls, eventually, fails, respond, type Stage, serve, stage } from '../support/index.js';

const secret = 'whsec_c2VjcmV0LXNlY3JldC1zZWNyZXQ=';
const pay = { name: 'pay', description: 'Pay', parameters: { type: 'object' }, readOnly: true };
const pushed = [];
let receiver: Awaited<ReturnType<typeof serve>>;
let errand: Stage;
beforeAll(async () => {
  receiver = await serve((request, response, body) => {
    if (request.url === '/staff') pushed.push(JSON.parse(body));
    respond(response, request.url === '/staff' ? 200 : 500, {});
  });
  errand = await stage({
    config: {
      handover: {},
      overrides: { refundOrder: { confirm: 'approver' } },
      policy: [{ tools: ['closeAccount'], require: [{ that: 'false', else: 'Not today.' }] }],
      channels: {
        staff: { url: `${receiver.url}/staff`, secret },
        sms: { url: `${receiver.url}/sms`, secret, giveUpAfter: '0s' },
      },
      attention: { channel: 'staff' },
      assistants: {
        north: {},
        south: {},
        kiosk: { tools: [{ client: pay }], overrides: {}, policy: [] },
        brief: { limits: { taskTtl: '1s' } },
      },
    },
  });
});
afterAll(() => Promise.all([errand.stop(), receiver.stop()]));
beforeEach(() => {
  errand.model.reset();
  errand.shop.reset();
  errand.model.when('Refund', calls('refundOrder', { orderId: 'A-1001' }));
  errand.model.when('Buy', calls('placeOrder', { product: 'bell', quantity: 2 }));
  errand.model.when('Some bells', calls('placeOrder', { product: 'bell' }));
  errand.model.when('Close', calls('closeAccount'));
  errand.model.when('person', calls('hand_over', { summary: 'Her bell is late.' }));
  errand.model.when('Break', fails(400));
});

const get = async (path) => (await errand.request(`/v1/${path}`)).json();
const rowOf = async ({ id }) => (await get(`conversations?id=${id}`)).conversations[0];
const alertsOf = ({ id }) => pushed.filter(({ conversationId }) => conversationId === id).map(({ reason }) => reason);

describe('stats', () => {
  it('count each task once, however many turns and calls it takes, and outlive forget', async () => {
    const chat = errand.chat({ assistant: 'north' });
    await chat.say('Some bells');
    errand.model.when('Make it 3', calls('placeOrder', { product: 'bell', quantity: 3 }));
    await chat.say('Buy 2');
    await chat.approve(await chat.say('Make it 3'));
    await chat.deny(await chat.say('Buy 2 more'));
    errand.shop.on('placeOrder', { hangUp: true });
    const [{ callId }] = (await chat.approve(await chat.say('Buy 2 again'))).calls;
    expect((await get('stats?assistant=north')).tools).toMatchObject([{ started: 3, unknown: 1 }]);
    await errand.client.settle(chat.id, { callId, status: 'failed' });
    await chat.say('Close my account');
    await chat.approve(await chat.say('Refund A-1001'), { by: 'maria' });
    await chat.say('Some bells');
    await errand.store.conversations.forget(chat.id, [], { scrub: false });

    const stats = await get('stats?assistant=north');
    const placed = { started: 4, ok: 1, declined: 1, failed: 1, unknown: 0, abandoned: 1, missing: { quantity: 1 } };
    expect(stats).toMatchObject({
      conversations: 1,
      replies: { count: 8 },
      approvals: { count: 1 },
      tools: [
        { tool: 'placeOrder', assistant: 'north', ...placed },
        { tool: 'closeAccount', started: 1, refused: 1 },
        { tool: 'refundOrder', started: 1, ok: 1 },
      ],
    });
    expect((await errand.run('stats', '--assistant', 'north')).stdout).toMatch(/placeOrder +4 +1 .* quantity 1/);
  });

  it("count a client's call when it starts, and again when its result ends it", async () => {
    errand.model.when('Pay', calls('pay'));
    const chat = errand.chat({ assistant: 'kiosk' });
    const [{ callId }] = (await chat.say('Pay now')).pending;
    expect((await get('stats?assistant=kiosk')).tools).toMatchObject([{ started: 1, ok: 0 }]);
    await errand.client.result(chat.id, { callId, result: 'paid' });
    expect((await get('stats?assistant=kiosk')).tools).toMatchObject([{ started: 1, ok: 1, abandoned: 0 }]);
  });

  it('count a task or a confirmation that expires as abandoned', async () => {
    await errand.chat({ assistant: 'brief' }).say('Some bells');
    await errand.chat({ assistant: 'brief' }).say('Buy 2 bells');
    await expect
      .poll(async () => (await get('stats?assistant=brief')).tools, { timeout: 30_000 })
      .toMatchObject([{ started: 2, abandoned: 2, missing: { quantity: 1 } }]);
  });
});

describe('a conversation that comes to need a person', () => {
  it('is queued, the longest waiting first, and alerts once for each case', async () => {
    const [first, second] = [errand.chat({ assistant: 'south' }), errand.chat({ assistant: 'south' })];
    const waiting = await first.say('Refund A-1001');
    await second.say('Break');
    await second.say('Break again');
    await first.say('A person, please');
    const page = await get('conversations?attention=true&assistant=south&user=&phase=&after=&limit=1');
    expect(page.conversations).toMatchObject([
      { id: first.id, reasons: ['approval', 'handover'], approvals: ['refundOrder'], summary: 'Her bell is late.' },
    ]);
    expect(await get(`conversations?attention=true&assistant=south&after=${page.next}`)).toEqual({
      conversations: [expect.objectContaining({ id: second.id, reasons: ['error'] })],
    });
    await eventually(() => alertsOf(first).length === 2 && alertsOf(second).length > 0);
    expect([alertsOf(first), alertsOf(second)]).toEqual([['approval', 'handover'], ['error']]);

    await errand.client.handover(first.id, { to: 'assistant' });
    await first.approve(waiting, { by: 'maria' });
    expect(await rowOf(first)).toMatchObject({ attention: false, reasons: [] });
    expect(await rowOf(first)).not.toHaveProperty('summary');
    expect((await get(`calls?conversation=${first.id}`)).calls).toMatchObject([
      { status: 'ok', by: 'maria', result: expect.stringContaining('{') },
    ]);
  });

  it('by a failing push, leaves the queue once that is dismissed', async () => {
    const chat = errand.chat({ replyTo: { channel: 'sms', address: '1' } });
    await chat.say('Refund A-1001');
    await eventually(async () => alertsOf(chat).length === 2 && (await rowOf(chat)).pushError);
    expect(alertsOf(chat)).toEqual(['approval', 'failing_push']);
    const dismissed = await errand.request(`/v1/conversations/${chat.id}/pushes/dismiss`, {});
    expect([await dismissed.json(), (await rowOf(chat)).reasons]).toEqual([{ dismissed: 1 }, ['approval']]);
  });

  it('needs a channel that exists', () => {
    expect(() => parseConfig({ attention: { channel: 'slack' } }, errand.dir, {})).toThrow(/"slack" is not configured/);
  });
});

it.each([
  ['conversations?after=x', /after/],
  ['conversations?phase=busy', /phase/],
  ['conversations?usr=ann', /usr/],
  ['calls?after=WzFd', /after/],
  ['calls?limit=1001', /limit/],
  ['stats?since=week', /since/],
])('refuses %s, and names the cause', async (path, detail) => {
  expect(await get(path)).toMatchObject({ status: 400, detail: expect.stringMatching(detail) });
});
