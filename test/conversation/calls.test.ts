// A call has one life: it is checked in one place, sent in order, and reported as it ended.
import { describe, expect, it } from 'vitest';
import { calls, eventually, says } from '../support/index.js';
import { latch, scene, several, statuses } from './scene.js';

const overrides = {
  sendParcel: { confirm: 'none' },
  closeAccount: { confirm: 'approver' },
  payByPhone: { template: 'Your payment went through.' },
};
const errand = scene({
  overrides,
  tools: [{ client: { name: 'payByPhone', description: 'Pay with the phone', parameters: { type: 'object' } } }],
  guardrails: { input: [{ redact: ['card'] }, { deny: 'forbidden' }] },
});
const { say } = errand;

const bells = ['placeOrder', { product: 'bell', quantity: 2 }];
const refund = ['refundOrder', { orderId: 'A-1001' }];
const parcel = ['sendParcel', { address: { city: 'Tartu', floor: 2 } }];
const ask = (chat, ...wanted) => say(chat, 'About A-1001, Tartu and 2', several(...wanted));
const arrived = () => errand.shop.requests.map(({ operation }) => operation);
const refusal = (code) => expect.objectContaining({ code });

describe('writes that are confirmed together', () => {
  it('go one at a time, in the order shown', async () => {
    const { opened, open } = latch();
    errand.shop.on('refundOrder', { wait: opened });
    const chat = errand.chat();
    await ask(chat, refund, bells);
    const reply = chat.say('yes');
    await eventually(async () => expect([arrived(), (await chat.state()).phase]).toEqual([['refundOrder'], 'working']));
    open();
    expect(statuses(await reply)).toEqual(['refundOrder ok', 'placeOrder ok']);
  });

  it.each([
    [409, 'failed'],
    [502, 'unknown'],
  ])('stop at a %i, and the reply ends by saying so', async (status, outcome) => {
    errand.shop.on('refundOrder', { status });
    errand.model.when('yes', undefined, says('All done!'));
    const chat = errand.chat();
    await ask(chat, refund, bells);
    const reply = await chat.say('yes');
    expect([statuses(reply), arrived()]).toEqual([[`refundOrder ${outcome}`, 'placeOrder skipped'], ['refundOrder']]);
    expect(reply.text).toMatch(/Buy a product \(bell, 2\): this was not carried out\. It was to follow[^\n]*$/);
    expect((await errand.store.calls.get(reply.calls[1].callId)).status).toBe('skipped');
  });

  it('are not passed by one that needs no confirmation', async () => {
    const chat = errand.chat();
    expect(await ask(chat, refund, parcel)).toMatchObject({ calls: [], pending: [{}, { tool: 'sendParcel' }] });
    expect(statuses(await chat.say('yes'))).toEqual(['refundOrder ok', 'sendParcel ok']);
  });

  it('are sent alone by a decision', async () => {
    const chat = errand.chat();
    const reply = await chat.approve(await ask(chat, refund, bells));
    expect([statuses(reply), reply.kind]).toEqual([['refundOrder ok'], 'confirmation']);
  });

  it.each([
    [{ result: 'paid' }, ['payByPhone ok', 'placeOrder ok']],
    [{ error: 'card declined' }, ['payByPhone failed', 'placeOrder skipped']],
  ])("wait behind a client's write, which ends with %j", async (ending, expected) => {
    const chat = errand.chat();
    await ask(chat, ['payByPhone'], bells);
    const { pending, text } = await chat.say('yes');
    expect([pending.map(({ waitingFor }) => waitingFor), arrived()]).toEqual([['client'], []]);
    expect(text).toContain('this will follow');
    expect((await errand.store.calls.get(pending[0].callId)).status).toBe('running');

    const reply = await errand.client.result(chat.id, { callId: pending[0].callId, ...ending });
    expect(statuses(reply)).toEqual(expected);
    expect(reply.text.includes('went through.')).toBe('result' in ending);
    expect((await errand.store.calls.get(pending[0].callId)).status).toBe(reply.calls[0].status);
  });

  it("are not sent after a client's write that was cancelled", async () => {
    const chat = errand.chat();
    await ask(chat, ['payByPhone'], bells);
    await chat.say('yes');
    expect(statuses(await errand.client.cancel(chat.id))).toEqual(['payByPhone unknown', 'placeOrder skipped']);
  });
});

it("does not hand out a client's write that was paused after its confirmation", async () => {
  const chat = errand.chat();
  await ask(chat, ['payByPhone']);
  await errand.store.pauses.set('payByPhone', true);
  const reply = await chat.say('yes').finally(() => errand.store.pauses.set('payByPhone', false));
  expect([statuses(reply), reply.pending]).toEqual([['payByPhone skipped'], []]);
});

describe('when the context or the owner changes', () => {
  const [mine, ours] = ['private', 'company'].map((account) => ({ context: { account } }));

  it.each([
    ['context', mine, ours],
    ['owner', {}, { userId: 'ann' }],
  ])('a "yes" that brings a new %s approves nothing, nor does the old decision', async (_, before, after) => {
    const chat = errand.chat();
    const first = await say(chat, { text: 'Two bells', ...before }, several(bells));
    expect(await chat.say('yes', after)).toMatchObject({ kind: 'confirmation', calls: [] });
    await expect(chat.approve(first)).rejects.toEqual(refusal('nothing_waits'));
    expect(statuses(await chat.say('yes', after))).toEqual(['placeOrder ok']);
  });

  it("an approver's call goes back to the user first", async () => {
    const chat = errand.chat();
    await say(chat, { text: 'Close it', ...mine }, calls('closeAccount'));
    expect((await say(chat, { text: 'Hello', ...ours }, says('Hello.'))).pending).toMatchObject([
      { waitingFor: 'user' },
    ]);
    expect([(await chat.say('yes')).pending[0].waitingFor, arrived()]).toEqual(['approver', []]);
  });

  it('a remembered consent lapses', async () => {
    const chat = errand.chat();
    await chat.approve(await say(chat, { text: 'Two bells', ...mine }, several(bells)), { remember: true });
    expect((await say(chat, { text: '2 more of the bell', ...ours }, several(bells))).kind).toBe('confirmation');
  });

  it('the cache is void, and a hit stores no body of its own', async () => {
    const chat = errand.chat();
    const read = async (more) => (await say(chat, { text: 'Hours?', ...more }, calls('getOpeningHours'))).calls[0];
    const reads = [await read(mine), await read(mine), await read(ours), await read({ userId: 'ann' })];
    expect(reads.map(({ cached }) => cached)).toEqual([false, true, false, false]);
    expect((await errand.store.calls.get(reads[1].callId)).body).toContain('09:00');
    const bodies = [];
    for await (const body of errand.store.calls.results(chat.id)) bodies.push(body);
    expect(bodies).toHaveLength(3);
  });
});

describe('a signal', () => {
  it('is refused for a field that it does not have, which is named with the nearest', async () => {
    const chat = errand.chat();
    const asked = await ask(chat, bells);
    await expect(chat.approve(asked, { arguments: { quantity: 1 } })).rejects.toThrow(/"arguments".*"args"/);
    await expect(chat.say('Hi', { tool: { name: 'x', arg: {} } })).rejects.toThrow(/tool: .*"arg".*"args"/);
    await expect(errand.client.result(chat.id, { callId: 'c', result: 1, error: 'no' })).rejects.toThrow('beside');
    expect(arrived()).toEqual([]);
  });

  it("decides nothing if it is another user's, or a guest's", async () => {
    const chat = errand.chat({ userId: 'ann' });
    const asked = await ask(chat, bells);
    for (const userId of ['bob', null])
      await expect(chat.approve(asked, { userId })).rejects.toEqual(refusal('not_owner'));
    expect(statuses(await chat.approve(asked, { userId: 'ann' }))).toEqual(['placeOrder ok']);
    const waiting = await ask(chat, ['closeAccount']);
    await expect(chat.approve(waiting, { userId: 'ann', by: 'desk' })).rejects.toEqual(refusal('not_theirs'));
  });

  it('begins no conversation, unless it is a message or a notice to a named user', async () => {
    const { id } = errand.chat();
    const { client } = errand;
    for (const send of [
      () => client.notify(id, { text: 'Ready.' }),
      () => client.handover(id, { to: 'human' }),
      () => client.cancel(id),
    ]) {
      await expect(send()).rejects.toEqual(refusal('not_found'));
    }
    expect(await client.state(id)).toBeUndefined();
    expect(await client.notify(id, { text: 'Ready.', userId: 'ann', author: 'Mari' })).toMatchObject({
      text: 'Ready.',
      author: 'Mari',
    });
    await expect(client.send(id, { text: 'Hi', userId: 'bob' })).rejects.toEqual(refusal('not_owner'));
  });

  it("has a denial's reason pass the input guardrails", async () => {
    const chat = errand.chat();
    const { messageId } = await chat.deny(await ask(chat, bells), { reason: 'Use 4111 1111 1111 1111' });
    expect(errand.prompt()).toContain('Use [card]');
    const blocked = await chat.deny(await ask(chat, bells), { reason: 'The forbidden word' });
    expect([statuses(blocked), blocked.usage.modelCalls]).toEqual([['placeOrder denied'], 0]);
    const traces = await Promise.all([messageId, blocked.messageId].map((id) => errand.client.trace(chat.id, id)));
    expect(JSON.stringify(traces)).not.toMatch(/4111|forbidden/);
  });
});

it('stops one turn, and leaves the confirmation that it had replaced, and the messages behind it', async () => {
  const chat = errand.chat();
  const first = await ask(chat, bells);
  const { opened, open } = latch();
  errand.model.next(several(['placeOrder', { quantity: 3 }], ['getOpeningHours']), says('Late.', { wait: opened }));
  const stopped = chat.say('Make it 3, and when do you open?');
  await eventually(() => expect(errand.model.requests).toHaveLength(3));
  const behind = await errand.client.start(chat.id, { name: 'message', payload: { text: 'Hello' } });
  await errand.client.cancel(chat.id, { only: 'turn' }).finally(open);
  expect(await stopped).toMatchObject({ kind: 'cancelled', pending: first.pending });
  expect((await behind.reply()).text).toMatch(/^How can I help/);
  expect((await chat.approve(first)).calls).toMatchObject([{ status: 'ok', args: { quantity: 2 } }]);
});

it('keeps what waits within what Temporal can carry, and says what did not fit', async () => {
  const chat = errand.chat();
  const large = (product) => ['placeOrder', { product, quantity: 1, note: 'ж'.repeat(60_000) }];
  errand.model.when(
    'More',
    several(large('a'), ['getOpeningHours']),
    ...'bcdefghij'.split('').map((name) => several(large(name), ['getDepot', { id: name }])),
  );
  const reply = await chat.say('More: b c d e f g h i j');
  expect(reply).toMatchObject({
    kind: 'confirmation',
    pending: [{}],
    text: expect.stringContaining('not carried out'),
  });
  expect((await chat.say('no')).pending).toEqual([]);
});

it('gives no cached result that an earlier configuration shaped', async () => {
  const chat = errand.chat();
  await say(chat, 'Where is A-1001?', calls('getOrder', { orderId: 'A-1001' }));
  await errand.restartWorker({ overrides: { getOrder: { project: '{ "status": status }' } } });
  const reply = await say(chat, 'And now?', calls('getOrder', { orderId: 'A-1001' }));
  expect([reply.calls[0].cached, reply.text]).toEqual([false, 'Found: {"status":"packed"}']);
});
