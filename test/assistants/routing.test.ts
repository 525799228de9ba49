// Which assistant answers, by each way in, and what becomes of a conversation whose assistant is removed.

import { randomUUID } from 'node:crypto';
import OpenAI from 'openai';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { forget } from '../../client/operator/forget.js';
import { startGateway } from '../../gateway/index.js';
import { bearer, collect, eventsIn } from '../gateway/support.js';
import { type BareSender, bareSender, hold } from '../lifetime/support.js';
import { requester } from '../support/chat.js';
import { calls, eventually, type Stage, says, stage } from '../support/index.js';

const assistants = { north: { instructions: 'I am north.' }, south: { instructions: 'I am south.' } };
let errand: Stage;
let bare: BareSender;

beforeAll(async () => {
  errand = await stage({ config: { instructions: 'I am top.', assistants } });
  bare = await bareSender(errand);
});
afterAll(() => errand.stop());
beforeEach(() => {
  errand.model.reset();
  errand.shop.reset();
  errand.model.script(({ request }) => says(/I am (top|north|south)\./.exec(request.messages[0].content)[1]));
});

const post = (id, body, headers) =>
  errand.request(`/v1/conversations/${id}/messages`, { text: 'Who?', ...body }, headers);
const answer = async (responding) => {
  const response = await responding;
  const body = await response.json();
  return response.ok ? (body.text ?? body.content) : `${response.status} ${body.type?.split(':').at(-1)}`;
};
const refusalOf = (id, messageId) =>
  eventually(async () => {
    const events = await errand.store.events.read(id, { after: 0, limit: 100 });
    return events.find(({ type, data }) => type === 'refusal' && data.messageId === messageId)?.data;
  });

it('is fixed by the first message', async () => {
  const [north, top] = [randomUUID(), randomUUID()];
  const answers = [];
  for (const [id, body, headers] of [
    [north, { assistant: 'west' }],
    [north, { assistant: 'north', id: 'first' }],
    [north, {}],
    [north, { assistant: 'south', id: 'first' }],
    [north, { assistant: 'errand' }, { prefer: 'respond-async' }],
    [north, { assistant: 'west' }, { prefer: 'respond-async' }],
    [top, {}],
    [top, { assistant: 'north' }],
  ]) {
    answers.push(await answer(post(id, body, headers)));
  }
  const other = '409 other_assistant';
  expect(answers).toEqual(['400 malformed', 'north', 'north', other, other, '400 malformed', 'top', other]);
  expect(await errand.client.state(north)).toMatchObject({ assistant: 'north' });
});

it('holds for bare signals, and for a run that starts from the store', async () => {
  const id = randomUUID();
  await bare.signal(id, 'message', { id: 'm1', text: 'Who?', assistant: 'west' });
  expect((await refusalOf(id, 'm1')).detail).toMatch(/no assistant "west"\. GET/);
  await bare.signal(id, 'message', { id: 'm2', text: 'Who?', assistant: 'north' });
  expect((await bare.replyTo(id, 'm2')).text).toBe('north');

  await bare.workflow(id).terminate();
  await bare.signal(id, 'notify', { id: 'm3', text: 'Hi', assistant: 'south' });
  await bare.signal(id, 'message', { id: 'm4', text: 'Who?' });
  expect((await refusalOf(id, 'm3')).code).toBe('other_assistant');
  expect((await bare.replyTo(id, 'm4')).text).toBe('north');
});

it.each([
  [undefined, 'top'],
  ['north', 'north'],
])('stays with %s when its first turn is steered, or terminated', async (assistant, name) => {
  const id = randomUUID();
  const { wait, release } = hold();
  errand.model.next(says('Lost.', { wait }));
  await errand.client.post(id, { text: 'Who?', assistant });
  await eventually(() => errand.model.requests.length === 1);
  await bare.workflow(id).terminate();
  release();
  await expect(errand.client.send(id, { text: 'Who?', assistant: 'south', steer: true })).rejects.toMatchObject({
    code: 'other_assistant',
  });
  expect((await errand.client.send(id, 'Who?')).text).toBe(name);
});

it("is the session's, which its user cannot change", async () => {
  const open = (body) => errand.request('/v1/sessions', { userId: 'ann', ...body });
  const { token, conversationId } = await (await open({ assistant: 'north' })).json();
  const early = await (await open({ assistant: 'south', conversationId })).json();
  expect([
    await answer(post(conversationId, { assistant: 'south' }, bearer(token))),
    await answer(post(conversationId, {}, bearer(token))),
    await answer(errand.request(`/v1/conversations/${conversationId}/messages`, undefined, bearer(early.token))),
    await answer(open({ assistant: 'south', conversationId })),
    await answer(open({ assistant: 'west' })),
  ]).toEqual(['403 outside_session', 'north', '409 other_assistant', '409 other_assistant', '400 malformed']);
});

it("does not tell a session the other assistants' names when its own is gone", async () => {
  const opened = await errand.request('/v1/sessions', { userId: 'ann', assistant: 'north' });
  const { token, conversationId } = await opened.json();
  const config = { ...errand.config, assistants: { south: {} } };
  const { url } = errand.owned(await startGateway({ client: errand.client, config, port: 0, env: errand.env }));
  const response = await requester(url)(`/v1/conversations/${conversationId}/messages`, { text: 'Hi' }, bearer(token));
  const { detail } = await response.json();
  expect(detail).toContain('no assistant "north"');
  expect(detail).not.toContain('south');
});

it('is fixed in a session that names none, when that is made', async () => {
  const open = async (body) => (await errand.request('/v1/sessions', { userId: 'ann', ...body })).json();
  const top = await open({});
  const { conversationId } = top;
  const stream = await errand.request(`/v1/conversations/${conversationId}/events`, undefined, bearer(top.token));
  await post(conversationId, { userId: 'ann', assistant: 'north' });
  expect(await answer(post(conversationId, {}, bearer(top.token)))).toBe('409 other_assistant');
  expect(await collect(eventsIn(stream))).toEqual([]);

  const renewed = await open({ conversationId });
  await forget(errand, [conversationId]);
  expect(await answer(post(conversationId, {}, bearer(renewed.token)))).toBe('north');
});

it("follows the other protocols' own fields, where they name one", async () => {
  const request = { message: 'Who?', authorId: 'ann', conversationHistory: [], url: '' };
  const orchestrate = (connection_id) =>
    answer(errand.request('/orchestrate', { ...request, chatId: randomUUID(), connection_id }));
  expect(await Promise.all(['north', 'constructor', null].map(orchestrate))).toEqual(['north', 'top', 'top']);

  const openai = new OpenAI({ baseURL: `${errand.url}/v1`, apiKey: 'none' });
  const complete = async (model) =>
    (await openai.chat.completions.create({ model, messages: [{ role: 'user', content: 'Who?' }] })).choices[0].message
      .content;
  expect((await openai.models.list()).data.map(({ id }) => id)).toEqual(['errand', 'north', 'south']);
  expect(await Promise.all(['south', 'errand', 'gpt-4'].map(complete))).toEqual(['south', 'top', 'top']);

  const messages = [{ role: 'user', parts: [{ type: 'text', text: 'Who?' }] }];
  const streamed = await errand.request('/v1/chat', { id: randomUUID(), assistant: 'south', messages });
  expect(await streamed.text()).toContain('"delta":"south"');
});

it('refuses all for a removed assistant, and goes on where it was once that is back', async () => {
  const chat = errand.chat({ assistant: 'north', userId: 'ann' });
  errand.model.next(calls('refundOrder', { orderId: 'A-1001' }));
  const asked = await chat.say('Refund A-1001');
  const at = new Date(Date.now() + 8000).toISOString();
  await errand.client.notify(chat.id, { id: 'reminder', text: 'Wax your skis.', at });
  await errand.restartWorker({ assistants: {} });

  const removed = {
    code: 'assistant_removed',
    message: expect.stringContaining('"north", which the configuration no'),
  };
  await expect(chat.approve(asked)).rejects.toMatchObject(removed);
  const timers = async () =>
    JSON.stringify(await bare.workflow(chat.id).fetchHistory()).split('timerFiredEventAttributes').length;
  await eventually(async () => Date.now() > Date.parse(at) && (await timers()) > 1);
  await expect(errand.client.send(chat.id, { text: 'Hello?', userId: 'ann' })).rejects.toMatchObject(removed);
  expect(await chat.transcript()).toHaveLength(2);

  await errand.restartWorker();
  expect((await chat.approve(asked)).calls).toMatchObject([{ tool: 'refundOrder', status: 'ok' }]);
  expect((await bare.replyTo(chat.id, 'reminder')).text).toContain('Wax your skis.');
  expect(errand.shop.received('refundOrder')).toHaveLength(1);
});
