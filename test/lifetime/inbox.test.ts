import { RawValue } from '@temporalio/common';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { MAX_INBOX_ITEMS } from '../../protocol/names.js';
import { calls, eventually, type Stage, says, stage } from '../support/index.js';
import { type BareSender, bareSender, heldOrder, hold } from './support.js';

let errand: Stage;
let bare: BareSender;
beforeAll(async () => {
  errand = await stage();
  bare = await bareSender(errand);
});
afterEach(() => {
  errand.model.reset();
  vi.restoreAllMocks();
});
afterAll(() => errand.stop());

/** A conversation whose turn has made a read, and now waits for the model until `release`. */
async function busyChat(always?) {
  const { wait, release } = hold();
  errand.model.when('slowly', calls('getOpeningHours'), says('Nine to six.', { wait }));
  const chat = errand.chat(always);
  const running = chat.say('Tell me the hours, slowly');
  await eventually(() => errand.model.requests.length === 2);
  return { chat, running, release };
}

async function refusalsIn(id: string) {
  const events = await errand.store.events.read(id, { after: 0, limit: 1000 });
  return events.flatMap(({ type, data }) => (type === 'refusal' ? [data] : []));
}

describe('a full inbox', () => {
  it('refuses a bare sender and answers 429, and loses nothing that it took', async () => {
    const { chat, release } = await busyChat();
    const ids = Array.from({ length: MAX_INBOX_ITEMS }, (_, n) => `m${n}`);
    for (const id of [...ids, 'extra']) await bare.signal(chat.id, 'message', { id, text: 'Hello' });
    const response = await errand.request(`/v1/conversations/${chat.id}/messages`, { id: 'over-http', text: 'Hello' });
    expect(response.status).toBe(429);
    expect(await refusalsIn(chat.id)).toMatchObject([{ messageId: 'extra', code: 'inbox_full' }, {}]);

    release();
    await bare.replyTo(chat.id, 'm0');
    await chat.say('Hello', { id: 'over-http' });
    const { messages } = await errand.client.transcript(chat.id, { limit: 1000 });
    const answered = messages.filter(({ role }) => role === 'assistant').map(({ messageId }) => messageId);
    expect(answered.slice(1)).toEqual([...ids, 'over-http']);
  });

  it('is also measured in bytes, and answers 429 to a sender who does not wait', async () => {
    const { chat, running } = await busyChat();
    const statuses = [];
    for (let n = 0; n < 9; n++) {
      const body = { text: 'x'.repeat(60_000) };
      statuses.push(
        (await errand.request(`/v1/conversations/${chat.id}/messages`, body, { prefer: 'respond-async' })).status,
      );
    }
    expect(statuses).toEqual([...Array(8).fill(202), 429]);
    await errand.client.cancel(chat.id);
    expect((await running).kind).toBe('cancelled');
  });
});

describe('cancel', () => {
  it.each<[string, (id: string) => Promise<unknown>]>([
    ['over HTTP', (id) => errand.request(`/v1/conversations/${id}/cancel`, {})],
    ['by a bare signal', (id) => bare.signal(id, 'cancel')],
  ])('%s aborts the model call, answers the queue, and leaves a transcript that a model takes', async (_, cancel) => {
    const { chat, running } = await busyChat();
    const { messageId } = await errand.client.post(chat.id, 'And another thing');
    await cancel(chat.id);
    expect([(await running).kind, (await bare.replyTo(chat.id, messageId)).kind]).toEqual(['cancelled', 'cancelled']);
    await eventually(() => errand.model.abandoned === 1);
    expect((await chat.say('Hello')).kind).toBe('answer');
    expect(errand.model.objections).toEqual([]);
  });

  it("is not a stranger's to send during a first turn, nor is a steering message", async () => {
    const { chat, running, release } = await busyChat({ userId: 'ann' });
    const refused = { code: 'not_owner' };
    await expect(errand.client.cancel(chat.id, { userId: 'eve' })).rejects.toMatchObject(refused);
    await expect(errand.client.cancel(chat.id, { userId: null, only: 'turn' })).rejects.toMatchObject(refused);
    await expect(chat.say('Stop', { userId: 'eve', steer: true })).rejects.toMatchObject(refused);
    await bare.signal(chat.id, 'cancel', { userId: 'eve' });
    release();
    expect((await running).text).toBe('Nine to six.');
    await eventually(async () => (await refusalsIn(chat.id)).some(({ code }) => code === 'not_owner'));
  });

  it("is the owner's to send during a first turn", async () => {
    const { chat, running } = await busyChat({ userId: 'ann' });
    await bare.signal(chat.id, 'cancel', { userId: 'ann' });
    expect((await running).kind).toBe('cancelled');
  });

  it('lets a write that has gone out finish, and reports it', async () => {
    const order = heldOrder(errand, 'bell');
    const chat = errand.chat();
    const approved = chat.approve(await chat.say('Buy a bell'));
    await order.arrived();
    await errand.client.start(chat.id, { name: 'cancel', payload: {} });
    order.release();
    expect(await approved).toMatchObject({ kind: 'cancelled', calls: [{ status: 'ok' }] });
  });
});

describe('what cannot be handled', () => {
  const encoded = (encoding: string, data: string) =>
    RawValue.fromPayload({ metadata: { encoding: Buffer.from(encoding) }, data: Buffer.from(data) });

  it('refuses each malformed signal, and goes on', async () => {
    const chat = errand.chat();
    const payloads = [
      null,
      'Hello',
      { text: 7 },
      { id: '', text: 'Hello' },
      encoded('json/plain', '{"text": "cut sho'),
      encoded('binary/protobuf', 'Hello'),
      encoded('json/plain', `{"text":"Hello","context":{"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}}`),
    ];
    for (const payload of payloads) await bare.signal(chat.id, 'message', payload);
    await bare.signal(chat.id, 'decision');
    await bare.signal(chat.id, 'no-such-signal', {});
    expect((await chat.say('Hello')).kind).toBe('answer');
    expect((await refusalsIn(chat.id)).map(({ code }) => code)).toEqual(Array(payloads.length + 1).fill('malformed'));
  });

  it('replies `error` to a turn that cannot be committed, says what it wrote, and takes the next', async () => {
    heldOrder(errand, 'lamp').release();
    const { commit } = errand.store.turns;
    vi.spyOn(errand.store.turns, 'commit').mockImplementation((ended) =>
      ended.reply.text === 'Ordered.' ? Promise.reject(new TypeError('a bug')) : commit(ended),
    );
    const chat = errand.chat();
    await chat.say('Buy a lamp');
    errand.model.next(says('Ordered.'));
    expect(await chat.say('yes')).toMatchObject({ kind: 'error', calls: [{ status: 'ok' }] });
    expect((await chat.say('Hello')).kind).toBe('answer');
  });

  it('refuses a signal that cannot be admitted, and takes the next', async () => {
    const { save } = errand.store.turns;
    vi.spyOn(errand.store.turns, 'save').mockImplementation((key, ...rest) =>
      key.messageId === 'cursed' ? Promise.reject(new RangeError('a bug')) : save(key, ...rest),
    );
    const chat = errand.chat();
    await expect(chat.say('Hello', { id: 'cursed' })).rejects.toThrow('Errand failed on this signal');
    expect((await chat.say('Hello')).kind).toBe('answer');
  });
});
