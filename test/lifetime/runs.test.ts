import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startTemporal } from '../../cli/temporal/start.js';
import { calls, eventually, type Stage, type StageOptions, says, stage } from '../support/index.js';
import { type BareSender, bareSender, heldOrder, hold } from './support.js';

async function staged(options: StageOptions) {
  const errand = await stage(options);
  onTestFinished(() => errand.stop());
  return { errand, bare: await bareSender(errand) };
}

it('loses and repeats nothing as it continues as new, and keeps a waiting write', async () => {
  const server = await startTemporal({ settings: { 'limit.historyCount.suggestContinueAsNew': 30 } });
  onTestFinished(() => server.stop());
  const { errand, bare } = await staged({ env: { TEMPORAL_ADDRESS: server.address } });
  heldOrder(errand, 'bell').release();
  const chat = errand.chat();
  const waiting = await chat.say('Buy a bell', { id: 'first' });
  const { runId } = await bare.workflow(chat.id).describe();

  const notes = Array.from({ length: 16 }, (_, n) => `Note ${n}`);
  for (const text of notes) await errand.client.post(chat.id, text);
  const approved = await chat.approve(waiting);

  expect((await bare.workflow(chat.id).describe()).runId).not.toBe(runId);
  expect(approved.calls).toMatchObject([{ status: 'ok' }]);
  await bare.signal(chat.id, 'message', { id: 'first', text: 'Buy a bell' });
  await chat.say('Bye');
  const said = (await chat.transcript()).filter(({ role }) => role === 'user').map(({ text }) => text);
  expect(said).toEqual(['Buy a bell', ...notes, 'Bye']);
});

it('closes when idle, unless a call waits, and resumes its open task', async () => {
  const { errand, bare } = await staged({ config: { limits: { closeAfter: '1s' } } });
  errand.model.when('bell', calls('placeOrder', { product: 'bell', quantity: 1 }));
  errand.model.when('Where', calls('getOrder'));
  const [waits, collects] = [errand.chat(), errand.chat()];
  await waits.say('Buy a bell');
  expect(await collects.say('Where is my order?')).toMatchObject({ missing: ['orderId'] });

  await bare.workflow(collects.id).result();
  expect((await bare.workflow(waits.id).describe()).status.name).toBe('RUNNING');
  expect((await collects.say('A-1001')).calls).toMatchObject([{ tool: 'getOrder', status: 'ok' }]);
});

it('does not call a write denied that an earlier run has sent meanwhile', async () => {
  const { errand } = await staged({});
  errand.model.when('bell', calls('placeOrder', { product: 'bell', quantity: 1 }));
  const chat = errand.chat();
  const [{ callId }] = (await chat.say('Buy a bell')).pending;
  await errand.store.calls.claim(await errand.store.calls.get(callId));
  await errand.store.calls.finish(callId, { status: 'ok', body: '{"id":"D-4004"}' });

  const reply = await chat.say('no');
  expect(reply.calls).toMatchObject([{ callId, status: 'ok' }]);
  expect(reply.text).toBe('Buy a product (bell, 1): done.');
});

describe('after a terminate', () => {
  let errand: Stage;
  let bare: BareSender;
  beforeAll(async () => {
    errand = await stage();
    bare = await bareSender(errand);
  });
  afterAll(() => errand.stop());

  /** Errand's client would first have the terminated run's signals answered. */
  const overtake = (id: string, text: string) =>
    bare.signal(id, 'message', { id: 'next', text }).then(() => bare.replyTo(id, 'next'));

  it('answers a decision whose write went out, before the next message', async () => {
    const order = heldOrder(errand, 'mirror');
    const chat = errand.chat();
    const [{ callId }] = (await chat.say('Buy a mirror')).pending;
    await bare.signal(chat.id, 'decision', { id: 'approval', callId, decision: 'approve' });
    await order.arrived();
    await bare.workflow(chat.id).terminate();
    const next = chat.say('Thanks');
    order.release();
    expect((await bare.replyTo(chat.id, 'approval')).calls).toMatchObject([{ callId, status: 'ok' }]);
    expect((await next).calls).toEqual([]);
    expect(order.received()).toHaveLength(1);
  });

  it('still has its owner and its waiting write', async () => {
    const order = heldOrder(errand, 'pump');
    order.release();
    const chat = errand.chat({ userId: 'ann' });
    await chat.say('Buy a pump');
    await bare.workflow(chat.id).terminate();
    await expect(chat.say('yes', { userId: 'eve' })).rejects.toMatchObject({ code: 'not_owner' });
    expect((await chat.say('yes')).calls).toMatchObject([{ status: 'ok' }]);
    expect(order.received()).toHaveLength(1);
  });

  it('answers the sender who was waiting for a write, and sends it once', async () => {
    const order = heldOrder(errand, 'lamp');
    const chat = errand.chat();
    const approved = chat.approve(await chat.say('Buy a lamp'));
    await order.arrived();
    await bare.workflow(chat.id).terminate();
    order.release();
    expect((await approved).calls).toMatchObject([{ status: 'ok' }]);
    expect(order.received()).toHaveLength(1);
  });

  it('does not offer a write again when the agreement that sent it is taken up anew', async () => {
    const order = heldOrder(errand, 'basket');
    const chat = errand.chat();
    await chat.say('Buy a basket');
    errand.model.when('proceed', calls('placeOrder', { product: 'basket', quantity: 1 }), says('Ordered.'));
    await errand.client.post(chat.id, { id: 'agreed', text: 'Yes, please proceed' });
    await order.arrived();
    await bare.workflow(chat.id).terminate();
    order.release();
    // Another turn tells of the write first, so the agreement finds no confirmation and goes to the model.
    await overtake(chat.id, 'Hello');
    expect((await chat.say('Yes, please proceed', { id: 'agreed' })).pending).toEqual([]);
    await chat.say('yes');
    expect(order.received()).toHaveLength(1);
    expect((await chat.say('Buy a basket')).kind).toBe('confirmation');
  });

  it.each(['no', 'yes'])('tells of a write that went out, though the next message is "%s"', async (text) => {
    const product = `rack-${text}`;
    const order = heldOrder(errand, product);
    const chat = errand.chat();
    await chat.say(`Buy a ${product}`);
    await errand.client.post(chat.id, 'yes');
    await order.arrived();
    await bare.workflow(chat.id).terminate();
    const next = overtake(chat.id, text);
    order.release();
    expect(await next).toMatchObject({ calls: [{ status: 'ok' }], pending: [] });
    expect(order.received()).toHaveLength(1);
  });

  it('tells of a write that went out, though the signal that starts the next run is a duplicate', async () => {
    const order = heldOrder(errand, 'saddle');
    const chat = errand.chat();
    await chat.say('Buy a saddle', { id: 'buy' });
    await errand.client.post(chat.id, 'yes');
    await order.arrived();
    await bare.workflow(chat.id).terminate();
    order.release();
    await bare.signal(chat.id, 'message', { id: 'buy', text: 'Buy a saddle' });
    await eventually(async () => (await chat.state())?.pending.length === 0);
    expect((await chat.state())?.lastReply?.calls).toMatchObject([{ status: 'ok' }]);
  });

  it.each(['old', 'new'])('tells of a write once, if both runs commit it and the %s one wins', async (winner) => {
    heldOrder(errand, 'basket').release();
    const chat = errand.chat();
    await chat.say('Buy a basket', { id: 'buy' });
    const { commit } = errand.store.turns;
    const late = hold();
    const spy = vi.spyOn(errand.store.turns, 'commit');
    onTestFinished(() => spy.mockRestore());
    spy.mockImplementationOnce((turn) => late.wait.then(() => commit(turn)));
    spy.mockImplementationOnce(async (turn) => {
      if (winner === 'new') return commit(turn).finally(late.release);
      late.release();
      await spy.mock.results[0].value;
      return commit(turn);
    });
    await errand.client.post(chat.id, { id: 'yes', text: 'yes' });
    await eventually(() => spy.mock.calls.length > 0);
    await bare.workflow(chat.id).terminate();
    await bare.signal(chat.id, 'message', { id: 'buy', text: 'Buy a basket' });

    await bare.replyTo(chat.id, 'yes');
    await chat.say('Thanks');
    const told = [];
    for await (const { reply } of errand.store.turns.all(chat.id))
      told.push(...reply.calls.map(({ status }) => status));
    expect(told).toEqual(['ok']);
  });

  it('begins no turn of its own for a duplicate, if the waiting write has not gone out', async () => {
    heldOrder(errand, 'horn').release();
    const chat = errand.chat();
    await chat.say('Buy a horn', { id: 'buy' });
    await bare.workflow(chat.id).terminate();
    await bare.signal(chat.id, 'message', { id: 'buy', text: 'Buy a horn' });
    expect((await chat.say('yes')).calls).toMatchObject([{ status: 'ok' }]);
    expect((await errand.store.conversations.look(chat.id)).conversation?.turn).toBe(2);
  });

  it("answers a message whose turn number the terminated run's last turn has taken", async () => {
    const [first, second] = [hold(), hold()];
    errand.model.reset();
    errand.model.when('First', says('One.', first));
    errand.model.when('Second', says('Two.', second));
    const chat = errand.chat();
    await errand.client.post(chat.id, { id: 'first', text: 'First' });
    await eventually(() => errand.model.requests.length >= 1);
    await bare.workflow(chat.id).terminate();
    const reply = overtake(chat.id, 'Second');
    await eventually(() => errand.model.requests.length >= 2);
    // The terminated run goes on until its workflow task is renewed, which a busy machine may reach first.
    first.release();
    await Promise.race([bare.replyTo(chat.id, 'first').catch(() => {}), sleep(3000)]);
    second.release();
    expect(await reply).toMatchObject({ kind: 'answer', text: 'Two.' });
  });

  it('does not repeat a write that needs no confirmation, when its message comes again after another', async () => {
    await errand.restartWorker({ overrides: { placeOrder: { confirm: 'none' } } });
    const order = heldOrder(errand, 'chain');
    errand.model.when('Hello', says('Hello.'));
    const chat = errand.chat();
    await errand.client.post(chat.id, { id: 'buy', text: 'Buy 1 chain' });
    await order.arrived();
    await bare.workflow(chat.id).terminate();
    order.release();
    await eventually(
      async () => (await errand.store.calls.list({ conversationId: chat.id, status: 'ok', limit: 1 }))[0],
    );

    await overtake(chat.id, 'Hello');
    expect((await chat.say('Buy 1 chain', { id: 'buy' })).calls).toMatchObject([{ status: 'ok' }]);
    expect(order.received()).toHaveLength(1);
  });
});
