// The client is told that it is overloaded, since real overload would depend on the machine. All else is real.
import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { connect, OverloadedError } from '../../client/index.js';
import { Line } from '../../client/load/line.js';
import { forget } from '../../client/operator/forget.js';
import { collect } from '../gateway/support.js';
import { bareSender, hold } from '../lifetime/support.js';
import { calls, eventually, respond, type Stage, says, serve, stage, stageApart } from '../support/index.js';

let errand: Stage;
const guard = hold();
beforeAll(async () => {
  const guardrail = await serve(async (_request, response, body) => {
    if (body.includes('Slow to check')) await guard.wait;
    respond(response, 200, { allow: true });
  });
  errand = await stage({ config: { guardrails: { input: [{ url: guardrail.url, timeout: '1m' }] } } });
  errand.owned(guardrail);
});
afterAll(() => errand.stop());
afterEach(() => vi.restoreAllMocks());

const overload = () =>
  vi.spyOn(Line.prototype, 'load').mockReturnValue({ rate: 10, sent: 100, stalled: false, held: new Map() });

it('refuses on every protocol, before Temporal has the message, and counts that', async () => {
  const id = randomUUID();
  const orchestrate = { chatId: id, message: 'Hi', authorId: 'ann', url: '', conversationHistory: [] };
  const completion = { model: 'errand', messages: [{ role: 'user', content: 'Hi' }] };
  const problem = '"type":"urn:errand:problem:overloaded"';
  const requests = [
    [problem, `/v1/conversations/${id}/messages`, { text: 'Hi' }],
    [problem, `/v1/conversations/${id}/messages`, { id: 'm', text: 'Hi', steer: true }, { prefer: 'respond-async' }],
    [problem, '/v1/chat', { id, messages: [{ role: 'user', parts: [{ type: 'text', text: 'Hi' }] }] }],
    ['"code":"overloaded"', '/v1/chat/completions', { ...completion, stream: true }, { 'x-conversation-id': id }],
    [problem, '/orchestrate', orchestrate],
    ['"content":"END"', '/orchestrate/stream', orchestrate],
  ];
  overload();
  for (const [part, ...request] of requests) {
    const response = await errand.request(...request);
    expect([response.status, response.headers.get('retry-after')]).toEqual([429, '5']);
    expect(await response.text()).toContain(part);
  }
  const error = await errand.client.send(id, 'Hi').catch((error) => error);
  expect(error).toBeInstanceOf(OverloadedError);
  expect(error).toMatchObject({ code: 'overloaded', retryAfter: 5 });

  await expect((await bareSender(errand)).workflow(id).describe()).rejects.toThrow(/not found/);
  expect(await (await errand.request('/metrics')).text()).toContain('errand_overload_refusals_total 6');
});

it('still takes a yes, a decision, steering, a cancel and a repeat', async () => {
  errand.model.when('Buy', calls('placeOrder', { product: 'bell', quantity: 1 }), says('Ordered.'));
  errand.model.when('Think', says('Done.', { wait: hold().wait }));
  const [agreeing, deciding, busy] = [errand.chat(), errand.chat(), errand.chat()];
  const asked = await agreeing.say('Buy 1 bell', { id: 'first' });
  const waiting = await deciding.say('Buy 1 bell');
  await errand.client.post(busy.id, { id: 'running', text: 'Think' });

  overload();
  expect((await agreeing.say('yes')).calls).toMatchObject([{ status: 'ok' }]);
  expect((await deciding.approve(waiting)).calls).toMatchObject([{ status: 'ok' }]);
  expect(await agreeing.say('Buy 1 bell', { id: 'first' })).toEqual(asked);
  await expect(agreeing.say('And now?')).rejects.toThrow(OverloadedError);
  await expect(busy.say('And now?')).rejects.toThrow(OverloadedError);
  await errand.client.post(busy.id, { id: 'running', text: 'Think' });
  await errand.client.post(busy.id, { text: 'Think faster', steer: true });
  expect(await errand.client.cancel(busy.id)).toMatchObject({ conversationId: busy.id });
});

it('counts a turn as begun while a slow guardrail checks its message, and shows readers nothing of that', async () => {
  const begin = vi.spyOn(Line.prototype, 'begin');
  const id = randomUUID();
  const readers = [await errand.client.events(id), errand.client.stream(id, 'Slow to check')];
  const read = Promise.all(readers.map((events) => collect(events, ({ type }) => type === 'reply')));
  await eventually(() => begin.mock.calls.length > 0);
  guard.release();
  for (const events of await read) expect(events.map(({ type }) => type)).toEqual(['message', 'delta', 'reply']);
});

it('with no worker, accepts the messages that it held, and knows a repeat that another client accepted', async () => {
  const apart = await stageApart();
  onTestFinished(() => apart.stop());
  await apart.worker.kill();
  const elsewhere = await connect({ store: apart.store, temporal: apart.temporal });
  apart.owned({ stop: elsewhere.close });
  const ids = Array.from({ length: 12 }, () => randomUUID());
  const post = (client, id, text) => client.post(id, { id: text, text, userId: 'ann' });
  await Promise.all(ids.flatMap((id) => ['one', 'two'].map((text) => post(apart.client, id, text))));

  overload();
  await post(elsewhere, ids[0], 'one');
  await expect(post(elsewhere, randomUUID(), 'one')).rejects.toThrow(OverloadedError);
  await apart.startWorker();
  const bare = await bareSender(apart);
  for (const id of ids) {
    await Promise.all(['one', 'two'].map((text) => bare.replyTo(id, text)));
    expect(await apart.client.turns(id)).toBe(2);
  }
});

it('does not send a held message whose conversation has been forgotten meanwhile', async () => {
  const chat = errand.chat();
  await chat.say('Hello');
  const due = vi.spyOn(Line.prototype, 'due').mockImplementation(function* () {});
  const held = errand.client.post(chat.id, 'My secret').catch((error) => error);
  await eventually(() => due.mock.calls.length > 0);
  await forget(errand, [chat.id]);
  due.mockRestore();
  expect(await held).toMatchObject({ code: 'not_found' });
});

it('stops counting messages that were lost before any turn began, though it accepts no other', async () => {
  const apart = await stageApart();
  onTestFinished(() => apart.stop());
  await apart.worker.kill();
  const ids = [randomUUID(), randomUUID(), randomUUID()];
  for (const id of ids) await apart.client.post(id, 'Hi');
  await forget(apart, ids.slice(0, 2));

  const load = overload();
  await eventually(async () => {
    await expect(apart.client.post(randomUUID(), 'Hi')).rejects.toThrow(OverloadedError);
    return load.mock.contexts.at(-1).silence(0).oldest.conversationId === ids[2];
  });
});
