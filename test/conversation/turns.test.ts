import { describe, expect, it, vi } from 'vitest';
import { calls, eventually, says } from '../support/index.js';
import { latch, scene, several, statuses } from './scene.js';

// Faults of Errand's own, which no input can bring about.
const faults = vi.hoisted(() => ({ wording: false, language: false }));
vi.mock('../../activities/language/wording/index.js', async (original) => {
  const { createWording } = await original();
  const failing =
    (fault, work) =>
    (...input) => {
      if (!faults[fault]) return work(...input);
      faults[fault] = false;
      throw new TypeError('A mistake');
    };
  return {
    createWording(services) {
      const { reply, languageOf, ...rest } = createWording(services);
      return { ...rest, reply: failing('wording', reply), languageOf: failing('language', languageOf) };
    },
  };
});

const errand = scene(
  {
    handover: {},
    guardrails: { input: [{ deny: 'forbidden' }, { redact: ['email'] }], output: [{ deny: 'classified' }] },
  },
  { 'style.md': '# Style\r\n\r\n- Always answer in **Estonian**.\r\n' },
);
const { say } = errand;
const bells = { product: 'bell', quantity: 2 };

it('belongs to the first user who names themselves', async () => {
  const chat = errand.chat();
  await chat.say('Hello');
  await chat.say('Hello', { userId: 'ann' });
  for (const userId of ['bo', undefined])
    await expect(chat.say('Hi', { userId })).rejects.toMatchObject({ code: 'not_owner' });
  expect(await chat.transcript()).toHaveLength(4);
});

it('refuses a channel that is not configured', async () => {
  const replyTo = { channel: 'pigeon', address: 'roof' };
  await expect(errand.chat().say('Hello', { replyTo })).rejects.toThrow('no channel "pigeon"');
});

describe('with a person', () => {
  it('records messages, approves nothing, and shows the model the talk afterwards', async () => {
    const chat = errand.chat();
    await say(chat, 'Buy 2 bells', calls('placeOrder', bells));
    await errand.client.handover(chat.id, { to: 'human' });
    expect(await chat.say('yes')).toMatchObject({ kind: 'pending', calls: [], usage: { modelCalls: 0 } });
    await errand.client.notify(chat.id, { text: 'Bo here.', author: 'bo' });
    expect((await chat.state()).phase).toBe('human');
    await errand.client.handover(chat.id, { to: 'assistant' });
    expect((await chat.say('yes')).kind).toBe('confirmation');
    await chat.say('Who was that?');
    expect(errand.prompt()).toContain('Bo here.');
  });

  it('is where the model can send a conversation, running nothing beside', async () => {
    const chat = errand.chat();
    const reply = await say(chat, 'A person, please', several(['getOpeningHours'], ['hand_over']));
    expect(reply).toMatchObject({ kind: 'pending', stopReason: 'handover', calls: [] });
    await errand.client.handover(chat.id, { to: 'assistant' });
    expect((await chat.say('Hello')).kind).toBe('answer');
  });
});

it('lets a steering message correct the running turn, and gives both its reply', async () => {
  const { opened, open } = latch();
  errand.shop.on('getOpeningHours', { wait: opened });
  errand.model.when('Make it', calls('placeOrder', { quantity: 3 }), says('We open at 09:00.'));
  const chat = errand.chat();
  const first = say(chat, 'Hours, and 2 bells', several(['getOpeningHours'], ['placeOrder', bells]));
  await eventually(() => expect(errand.sent('getOpeningHours')).toHaveLength(1));
  const steering = await errand.client.start(chat.id, { name: 'message', payload: { text: 'Make it 3', steer: true } });
  open();
  const reply = await first;
  expect(await steering.reply()).toEqual(reply);
  expect(reply).toMatchObject({
    text: expect.stringContaining('09:00'),
    pending: [{ args: { product: 'bell', quantity: 3 } }],
  });
});

describe('a guardrail', () => {
  it('leaves open tasks as they were when it blocks a message', async () => {
    const chat = errand.chat();
    await say(chat, 'My order', calls('getOrder'));
    expect(await chat.say('The forbidden word')).toMatchObject({ kind: 'blocked', missing: ['orderId'] });
    expect(statuses(await chat.say('A-1001'))).toEqual(['getOrder ok']);
    expect(errand.prompt()).not.toContain('forbidden');
  });

  it('redacts a message that it also blocks', async () => {
    const chat = errand.chat();
    const { messageId } = await chat.say('The forbidden ann@example.com');
    expect(JSON.stringify([await chat.transcript(), await errand.client.trace(chat.id, messageId)])).not.toContain(
      'ann@',
    );
  });

  it.each([
    ['an answer', says(['This is ', 'classified.'])],
    ['a question', calls('getOrder', {}, { text: 'Which classified order?' })],
    ['words beside a call', calls('getOpeningHours', {}, { text: 'This is classified.' })],
  ])('leaves no trace of %s', async (_, move) => {
    errand.model.when('Tell me', move);
    const chat = errand.chat();
    const { messageId } = await chat.say('Tell me');
    await chat.say('And now?');
    const events = await errand.store.events.read(chat.id, { after: 0, limit: 100 });
    const kept = [events, await chat.transcript(), await errand.client.trace(chat.id, messageId), errand.prompt()];
    expect(JSON.stringify(kept)).not.toContain('classified');
  });

  it('still lets the user know that a write was made', async () => {
    errand.shop.on('placeOrder', { body: { id: 'classified' } });
    const chat = errand.chat();
    const reply = await chat.approve(await say(chat, 'Buy 2 bells', calls('placeOrder', bells)));
    expect(reply).toMatchObject({
      kind: 'blocked',
      text: 'Buy a product: done.\n\nSorry, I cannot share that answer.',
    });
  });
});

it.each(Object.keys(faults))('answers a mistake in its own %s with an error, and goes on', async (fault) => {
  const chat = errand.chat();
  faults[fault] = true;
  expect((await chat.say('Hello')).kind).toBe('error');
  expect((await chat.say('Hello')).kind).toBe('answer');
});

it('takes a language from instructions in a file, unless the message has its own', async () => {
  await errand.restartWorker({ instructions: [{ file: './style.md' }] });
  const languageOf = async (more) => (await errand.chat().say('Where is my order?', more)).language;
  expect([await languageOf(), await languageOf({ instructions: 'Reply in Russian.' })]).toEqual(['et', 'ru']);
});
