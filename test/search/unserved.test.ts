import type { ServerResponse } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { calls, fails, respond, type Stage, says, serve, stage } from '../support/index.js';

const files = { 'help/returns.md': '# Returns\nYou can return an order within 30 days, if you have the receipt.' };

describe('with no model', () => {
  let errand: Stage;
  let answer: (response: ServerResponse) => unknown;
  const received: unknown[] = [];

  beforeAll(async () => {
    const service = await serve((request, response, body) => {
      received.push({ ...JSON.parse(body), key: request.headers['x-key'] });
      answer(response);
    });
    const fallback = { url: service.url, headers: { 'x-key': 'k1' }, timeout: '1s' };
    errand = await stage({ files, config: { model: null, knowledge: 'help', fallback } });
    errand.owned(service);
  });
  afterAll(() => errand.stop());

  it('asks, takes a correction, answers a side question and a follow-up', async () => {
    const chat = errand.chat();
    expect((await chat.say('What does express delivery cost?')).missing).toEqual(['day']);
    expect((await chat.say('Actually, make that standard')).missing).toEqual(['day']);
    expect((await chat.say('Wait, when do you open?')).text).toContain('09:00');
    expect((await chat.say('Say 5 March 2031')).calls[0]?.args).toEqual({ speed: 'standard', day: '2031-03-05' });
    expect((await chat.say('And express?')).calls[0]?.args).toEqual({ speed: 'express', day: '2031-03-05' });
  });

  it('collects a write, and sends it only once it is confirmed', async () => {
    const chat = errand.chat();
    await chat.say('I want to buy something');
    expect((await chat.say('2 bells')).kind).toBe('confirmation');
    await chat.say('No, make it 3');
    expect(errand.shop.received('placeOrder')).toEqual([]);
    expect((await chat.say('yes')).calls).toMatchObject([{ status: 'ok', args: { product: 'bells', quantity: 3 } }]);
  });

  it('quotes a passage that fits better than any tool, and keeps the open task', async () => {
    const chat = errand.chat();
    await chat.say('What does express delivery cost?');
    expect((await chat.say('Can I return an order without a receipt?')).text).toContain('[returns.md: Returns]');
    expect((await chat.say('2031-03-05')).calls).toHaveLength(1);
    expect((await chat.say('Where is my order?')).missing).toEqual(['orderId']);
  });

  it.each([
    ['text', (response: ServerResponse) => respond(response, 200, { text: 'We do.' })],
    ['content', (response: ServerResponse) => respond(response, 200, { content: 'We do.', sources: [] })],
    ['plain text', (response: ServerResponse) => respond(response, 200, 'We do.\n', { 'content-type': 'text/plain' })],
  ])('hands the rest to the service, which answers with %s', async (_form, how) => {
    answer = how;
    const chat = errand.chat({ userId: 'u1' });
    const text = 'Do you sponsor clubs?';
    expect(await chat.say(text, { id: 'm1' })).toMatchObject({ kind: 'fallback', text: 'We do.' });
    expect(received.at(-1)).toEqual({
      text,
      conversationId: chat.id,
      messageId: 'm1',
      userId: 'u1',
      language: 'en',
      key: 'k1',
    });
  });

  it.each([
    ['fails', (response: ServerResponse) => respond(response, 500, { text: 'Stack trace' })],
    [
      'sends a page',
      (response: ServerResponse) => respond(response, 200, '<p>Log in', { 'content-type': 'text/html' }),
    ],
    ['has no answer', (response: ServerResponse) => respond(response, 200, { hits: [] })],
    ['hangs', () => {}],
  ])('gives the standard phrase when the service %s', async (_way, how) => {
    answer = how;
    const reply = await errand.chat().say('Do you sponsor clubs?');
    expect(reply).toMatchObject({ kind: 'fallback', text: expect.stringContaining('cannot help') });
  });
});

describe('with a model and `scope: tools`', () => {
  let errand: Stage;
  beforeAll(async () => {
    errand = await stage({ files, config: { knowledge: 'help', scope: 'tools' } });
  });
  afterAll(() => errand.stop());

  it('neither streams nor keeps an off-topic answer, also after a result', async () => {
    errand.model.when('A-1001', calls('getOrder', { orderId: 'A-1001' }));
    errand.model.when('France', says(['The capital ', 'is Paris.']));
    errand.model.when('How much', says('That came to 42.5 euros.'));
    const chat = errand.chat();
    await chat.say('Where is A-1001?');
    const events = [];
    for await (const event of errand.client.stream(chat.id, 'What is the capital of France?')) events.push(event);
    expect(events.at(-1)?.data).toMatchObject({ kind: 'fallback' });
    expect(JSON.stringify([events, await chat.transcript()])).not.toContain('Paris');
    expect((await chat.say('How much did I spend?')).text).toBe('That came to 42.5 euros.');
  });

  it('gives the model the passage, and lets it answer from that', async () => {
    errand.model.when('receipt', says('Yes, within 30 days [returns.md].'));
    expect((await errand.chat().say('Do I need a receipt to return it?')).kind).toBe('answer');
    expect(JSON.stringify(errand.model.requests.at(-1))).toContain('if you have the receipt');
  });

  it('does not take a fruitless search for a tool that served', async () => {
    errand.model.when('Peru', calls('search_documents', { query: 'Peru' }), says('Lima.'));
    expect((await errand.chat().say('Name a city in Peru')).kind).toBe('fallback');
  });

  it('serves reads and passages, but no write, when the model is down', async () => {
    errand.model.script(() => fails(401, 'invalid_api_key'));
    expect((await errand.chat().say('When do you open?')).text).toContain('09:00');
    expect((await errand.chat().say('Do I need a receipt?')).text).toContain('[returns.md: Returns]');
    expect(await errand.chat().say('Refund order A-1001')).toMatchObject({
      kind: 'error',
      stopReason: 'model_unavailable',
      pending: [],
    });
  });
});
