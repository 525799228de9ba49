import { randomUUID } from 'node:crypto';
import { EventEmitter, on } from 'node:events';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { eventsInTime } from '../../gateway/adapters/orchestrate-turns.js';
import { startGateway } from '../../gateway/index.js';
import { requester } from '../support/chat.js';
import { calls, eventually, type Stage, says, stage } from '../support/index.js';
import { collect, eventsIn, latch } from './support.js';

let errand: Stage;
beforeAll(async () => {
  const guardrails = { input: [{ deny: 'rude' }], output: [{ deny: 'secret' }] };
  errand = await stage({ config: { guardrails, gateway: { orchestrate: { streamsPerMinute: 2 } } } });
});
afterAll(() => errand.stop());
beforeEach(() => errand.model.reset());

const asking = (message: string, more = {}) => ({
  chatId: randomUUID(),
  message,
  authorId: randomUUID(),
  url: 'somewhere',
  conversationHistory: [],
  ...more,
});
const answerTo = async (body: object) => (await errand.request('/orchestrate', body)).json();
const piecesIn = async (response: Response) =>
  (await collect(eventsIn(response))).map(({ data }) => data.payload.content);

describe('/orchestrate', () => {
  it('answers in its own form, with the history that it was given and without HTML', async () => {
    const conversationHistory = [{ authorRole: 'user', message: 'I am <i>Mari</i>', timestamp: 'then' }];
    const request = asking('<b>Hello</b>', { conversationHistory, unknown: true });
    expect(await answerTo(request)).toEqual({
      chatId: request.chatId,
      llmServiceActive: true,
      questionOutOfLLMScope: false,
      inputGuardFailed: false,
      content: 'How can I help?',
      buttons: null,
    });
    const shown = errand.model.requests[0].messages.filter(({ role }) => role === 'user');
    expect(shown.map(({ content }) => content.split('\n')[0])).toEqual(['I am Mari', 'Hello']);
  });

  it('flags blocked input, but not blocked output or an empty message', async () => {
    errand.model.when('Tell', says('The secret is 7.'));
    const answers = await Promise.all(['Something rude', 'Tell me', ''].map((text) => answerTo(asking(text))));
    expect(answers.map(({ inputGuardFailed }) => inputGuardFailed)).toEqual([true, false, false]);
    for (const answer of answers)
      expect(answer).toMatchObject({ llmServiceActive: true, questionOutOfLLMScope: false });
    expect(answers[1].content).not.toContain('secret');
  });

  it.each([{ url: undefined }, { message: 'a'.repeat(10_001) }, { environment: 'testing' }])(
    'refuses an invalid body with 422',
    async (fault) => {
      const response = await errand.request('/orchestrate', asking('Hello', fault));
      expect([response.status, (await response.json()).type]).toEqual([422, 'validation_error']);
    },
  );

  it('shares a running turn between identical requests, on any gateway, and then begins a new one', async () => {
    const held = latch();
    errand.model.when('Hold', says('At last.', { wait: held.opened }));
    const other = await startGateway({ client: errand.client, config: errand.config, port: 0, env: {} });
    onTestFinished(other.stop);
    const request = asking('Hold');
    const first = answerTo(request);
    await eventually(() => errand.model.requests.length > 0);
    const gateways = [errand.url, errand.url, errand.url, other.url];
    const streams = await Promise.all(gateways.map((url) => requester(url)('/orchestrate/stream', request)));
    held.open();
    expect((await first).content).toBe('At last.');
    for (const stream of streams) expect((await piecesIn(stream)).join('')).toBe('At last.END');
    await answerTo(request);
    expect(await errand.client.turns(request.chatId)).toBe(2);
  });
});

describe('/orchestrate/stream', () => {
  const stream = (body: object) => errand.request('/orchestrate/stream', body);

  it('sends no text before the output guardrail has passed it', async () => {
    errand.model.next(says('The secret is', { cut: true, pace: 200 }), says('We open at nine.'));
    expect(await piecesIn(await stream(asking('When?')))).toEqual(['We open at nine.', 'END']);
  });

  it('puts buttons on a frame that has text, since the relay skips any other', async () => {
    errand.model.next(calls('closeAccount'));
    const frames = (await collect(eventsIn(await stream(asking('Close my account'))))).map(({ data }) => data.payload);
    expect(frames).toEqual([
      { content: expect.stringMatching(/Close/), buttons: expect.any(Array) },
      { content: 'END' },
    ]);
  });

  it('is not ended early by a reply of END', async () => {
    errand.model.next(says('END'));
    const pieces = await piecesIn(await stream(asking('Say it')));
    expect([pieces.join(''), pieces.indexOf('END')]).toEqual(['ENDEND', pieces.length - 1]);
  });

  it('ends properly after an invalid body', async () => {
    const response = await stream({ message: 5 });
    const frames = (await collect(eventsIn(response))).map(({ data }) => data);
    expect([response.status, frames.length]).toEqual([200, 2]);
    const timestamp = expect.stringMatching(/^\d{13}$/);
    expect(frames[1]).toEqual({ chatId: 'unknown', payload: { content: 'END' }, timestamp, sentTo: [] });
  });

  it('refuses an author past the rate, where the blocking route does not', async () => {
    const request = asking('Hello');
    for (let n = 0; n < 2; n++) await piecesIn(await stream(request));
    const refused = await stream(request);
    expect([refused.status, refused.headers.has('retry-after')]).toEqual([429, true]);
    expect((await piecesIn(refused)).at(-1)).toBe('END');
    expect((await answerTo(request)).llmServiceActive).toBe(true);
  });
});

it('gives a stream up after a minute of silence, however long the turn was busy before', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const model = new EventEmitter();
  async function* events({ signal }) {
    for await (const _ of on(model, 'token', { signal })) yield { type: 'delta' };
  }
  const gaveUp = vi.fn();
  collect(eventsInTime({ events }, new AbortController().signal)).catch(gaveUp);

  await vi.advanceTimersByTimeAsync(50_000);
  model.emit('token');
  await vi.advanceTimersByTimeAsync(59_000);
  expect(gaveUp).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(2000);
  expect(gaveUp).toHaveBeenCalled();
});

it('does not call an empty message out of scope when rules answer', async () => {
  const rules = await stage({ config: { model: null } });
  onTestFinished(rules.stop);
  const isOutOfScope = async (text) =>
    (await (await rules.request('/orchestrate', asking(text))).json()).questionOutOfLLMScope;
  expect(await isOutOfScope('Sing an aria')).toBe(true);
  expect(await isOutOfScope('<br>')).toBe(false);
});
