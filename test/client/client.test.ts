import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { connect } from '../../client/index.js';
import { forget } from '../../client/operator/forget.js';
import { openTemporal } from '../../client/workflows.js';
import { MAX_INBOX_ITEMS, workflowIdOf } from '../../protocol/names.js';
import { collect, latch } from '../gateway/support.js';
import { hold } from '../lifetime/support.js';
import { calls, eventually, type Stage, says, stage } from '../support/index.js';

let errand: Stage;
let temporal: Awaited<ReturnType<typeof openTemporal>>;
beforeAll(async () => {
  errand = await stage();
  temporal = await openTemporal(errand.temporal);
  errand.owned({ stop: () => temporal.connection.close() });
});
afterAll(() => errand.stop());
beforeEach(() => {
  errand.model.reset();
  errand.shop.reset();
});

/** Has the model hold its answer to `phrase` until the test opens the latch. */
function holdModel(phrase: string) {
  const held = latch();
  errand.model.when(phrase, says('At last.', { wait: held.opened }));
  onTestFinished(held.open);
  return { open: held.open, reached: () => eventually(() => errand.model.requests.length > 0) };
}

describe('sending', () => {
  it('gives the first reply again for a repeated id, but never to a stranger', async () => {
    const chat = errand.chat({ id: 'm1' });
    const first = await chat.say('Hello', { userId: 'ann' });
    expect(await chat.say('Something else', { userId: 'ann' })).toEqual(first);
    await expect(chat.say('Hello', { userId: 'bob' })).rejects.toMatchObject({ code: 'not_owner' });
    await expect(errand.client.notify(chat.id, { id: 'm1', text: 'Hi' })).rejects.toMatchObject({ code: 'id_taken' });
  });

  it.each(['reply', 'events'])(
    'needs no further wake to end the %s of a signal that has no reply event',
    async (way) => {
      const chat = errand.chat();
      await chat.say('Hello');
      await errand.client.handover(chat.id, { to: 'human' });
      await chat.say('Anyone?');
      const silent = await errand.client.start(chat.id, { name: 'message', payload: { text: 'Still waiting' } });
      const { wait, release } = hold();
      errand.shop.on('getOpeningHours', { wait });
      errand.model.next(calls('getOpeningHours', {}));
      const other = errand.chat();
      const first = other.say('Hours?');
      await eventually(() => errand.shop.received('getOpeningHours').length === 1);
      const joined = await errand.client.start(other.id, { name: 'message', payload: { text: 'Sunday', steer: true } });
      release();
      await Promise.all([first, eventually(() => errand.client.trace(chat.id, silent.messageId))]);

      const watch = vi.spyOn(errand.store.events, 'watch').mockReturnValue(() => {});
      onTestFinished(() => watch.mockRestore());
      const options = { signal: AbortSignal.timeout(10_000) };
      const replyOf = async (turn) =>
        way === 'reply' ? turn.reply(options) : (await collect(turn.events(options))).at(-1).data;
      expect(await Promise.all([silent, joined].map(replyOf))).toMatchObject([{ text: '' }, await first]);
    },
  );

  it("shows a stranger nothing of the first turn while it still runs under the stranger's id", async () => {
    const model = holdModel('Hello');
    const chat = errand.chat({ id: 'm1' });
    const owners = chat.say('Hello', { userId: 'ann' });
    await model.reached();
    const payload = { id: 'm1', text: 'Hello', userId: 'bob' };
    const start = () => errand.client.start(chat.id, { name: 'message', payload });
    await expect(start()).rejects.toMatchObject({ code: 'not_owner' });
    // As just before the store has recorded who began the turn.
    vi.spyOn(errand.store.conversations, 'firstSender').mockResolvedValueOnce(undefined);
    const events = (await start()).events();
    model.open();
    await expect(events[Symbol.asyncIterator]().next()).rejects.toMatchObject({ code: 'not_owner' });
    expect((await owners).text).toBe('At last.');
  });

  it("drops a caller's own stamp, and history once there are turns", async () => {
    const chat = errand.chat();
    await chat.say('Hello');
    const extras = { stamp: { store: 'other', after: 99 }, history: [{ role: 'user', text: 'Earlier' }] };
    await chat.say('Again', extras);
    const { events } = await temporal.getHandle(workflowIdOf(chat.id)).fetchHistory();
    const signals = events.flatMap((event) => event.workflowExecutionSignaledEventAttributes ?? []);
    const payload = JSON.parse(signals[1].input.payloads[0].data);
    expect([payload.stamp, payload.history]).toEqual([{ store: errand.store.id, after: 1 }, undefined]);
  });

  it('stores uploads and signals only references', async () => {
    const chat = errand.chat();
    const bytes = Buffer.from('The frame number is F-42.');
    const { messageId } = await chat.say('Read it', {
      attachments: [{ name: 'a.txt', mediaType: 'text/plain', bytes }],
    });
    const { attachments } = (await errand.client.trace(chat.id, messageId)).input.payload;
    expect(attachments).toEqual([{ id: expect.any(String), name: 'a.txt', mediaType: 'text/plain' }]);
    expect(JSON.stringify(errand.model.requests)).toContain('F-42');
  });

  it('parses the output with its zod schema', async () => {
    errand.model.next(says('{"rating":5}'));
    const outputSchema = z.object({ rating: z.number().transform((stars) => '*'.repeat(stars)) });
    expect((await errand.chat().say('Rate it', { outputSchema })).output).toEqual({ rating: '*****' });
  });

  it('refuses what is too large or has no conversation, and starts no workflow', async () => {
    const { client } = errand;
    const id = randomUUID();
    const large = { callId: 'c', result: 'x'.repeat(600_000) };
    await expect(client.result(id, large)).rejects.toMatchObject({ code: 'too_large' });
    await expect(client.decide(id, { callId: 'c', decision: 'deny' })).rejects.toMatchObject({ code: 'not_found' });
    await expect(client.cancel(id)).rejects.toMatchObject({ code: 'not_found' });
    await expect(temporal.getHandle(workflowIdOf(id)).describe()).rejects.toThrow(/not found/);
  });

  it('refuses a post that the inbox has no room for, and answers all that it took', async () => {
    const model = holdModel('Hold');
    const { id } = errand.chat();
    const posted = [await errand.client.post(id, 'Hold')];
    while (posted.length < MAX_INBOX_ITEMS) posted.push(await errand.client.post(id, 'More'));
    await expect(errand.client.post(id, 'Too many')).rejects.toMatchObject({ code: 'inbox_full' });
    model.open();
    await eventually(async () => (await errand.client.turns(id)) === MAX_INBOX_ITEMS);
    await expect(errand.client.post(id, 'Room again')).resolves.toHaveProperty('messageId');
  });
});

describe('deciding', () => {
  it('repeats the reply to the same decision, and refuses a different one', async () => {
    errand.model.when('Buy', calls('placeOrder', { product: 'bell', quantity: 2 }));
    const chat = errand.chat();
    const asked = await chat.say('Buy 2 bells');
    const [first, second] = await Promise.all([chat.approve(asked), chat.approve(asked)]);
    expect([second, await chat.approve(asked)]).toEqual([first, first]);
    await expect(chat.deny(asked)).rejects.toMatchObject({ code: 'nothing_waits' });
    const settlement = { callId: asked.pending[0].callId, status: 'failed' };
    await expect(errand.client.settle(chat.id, settlement)).rejects.toMatchObject({ code: 'nothing_waits' });
    expect(errand.shop.received('placeOrder')).toHaveLength(1);
  });
});

describe('waiting', () => {
  it("streams a turn's calls and text, and the whole text again for a repeated id", async () => {
    errand.model.when('Where', calls('getOrder', { orderId: 'A-1001' }), says(['It is ', 'packed.'], { pace: 30 }));
    const { id } = errand.chat();
    const stream = () => collect(errand.client.stream(id, { id: 'm1', text: 'Where is A-1001?' }));
    const [live, repeated] = [await stream(), await stream()];
    expect([live[0].type, live.at(-1).type]).toEqual(['message', 'reply']);
    for (const events of [live, repeated]) {
      expect(events.flatMap(({ type, data }) => (type === 'delta' ? data.text : [])).join('')).toBe('It is packed.');
    }
  });

  it('ends for a silent turn', async () => {
    const chat = errand.chat();
    await chat.say('Hello');
    await errand.client.handover(chat.id, { to: 'human' });
    expect((await chat.state()).phase).toBe('human');
  });

  it('stops at an abort, while the turn goes on', async () => {
    const model = holdModel('Hold');
    const chat = errand.chat();
    const caller = new AbortController();
    const waiting = errand.client.send(chat.id, { id: 'm1', text: 'Hold' }, caller);
    await model.reached();
    caller.abort(new Error('gone'));
    await expect(waiting).rejects.toThrow('gone');
    model.open();
    expect((await chat.say('Hold', { id: 'm1' })).text).toBe('At last.');
    expect(errand.model.requests).toHaveLength(1);
  });

  it('is ended by a cancel', async () => {
    const model = holdModel('Hold');
    const chat = errand.chat();
    const waiting = chat.say('Hold');
    await model.reached();
    await errand.client.cancel(chat.id);
    expect((await waiting).kind).toBe('cancelled');
  });

  it('sends a message again that was lost with a terminated run', async () => {
    const unserved = await connect({ store: errand.store, temporal: { ...errand.temporal, taskQueue: randomUUID() } });
    onTestFinished(() => unserved.close());
    const chat = errand.chat();
    const turn = await unserved.start(chat.id, { name: 'message', payload: { text: 'Lost' } });
    await temporal.getHandle(workflowIdOf(chat.id)).terminate();
    const waiting = new AbortController();
    const reply = turn.reply({ signal: waiting.signal }).catch(() => {});
    const handle = temporal.getHandle(workflowIdOf(chat.id));
    await eventually(async () => (await handle.describe()).status.name === 'RUNNING');
    const sent = (await handle.fetchHistory()).events[0].workflowExecutionStartedEventAttributes;
    expect(Buffer.from(sent.input.payloads[0].data).toString()).toContain(turn.messageId);
    waiting.abort();
    await reply;
  });

  it('does not bring a forgotten conversation back', async () => {
    const model = holdModel('Hold');
    const chat = errand.chat();
    await chat.say('Hello');
    errand.model.requests.length = 0;
    const waiting = chat.say('Hold').catch((error) => error);
    await model.reached();
    await forget(errand, [chat.id]);
    expect(await waiting).toMatchObject({ code: 'not_found' });
    expect(await chat.state()).toBeUndefined();
  });
});
