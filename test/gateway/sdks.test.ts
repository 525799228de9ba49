import {
  AbstractChat,
  DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  lastAssistantMessageIsCompleteWithToolCalls,
} from 'ai';
import OpenAI from 'openai';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { calls, eventually, type Stage, says, stage } from '../support/index.js';
import { collect, eventsIn, latch } from './support.js';

let errand: Stage;
beforeAll(async () => {
  const getLocation = { name: 'getLocation', description: 'Where', parameters: { type: 'object' }, readOnly: true };
  errand = await stage({
    config: ({ shop }) => ({ tools: [{ openapi: './shop.json', baseUrl: shop.url }, { client: getLocation }] }),
  });
});
afterAll(() => errand.stop());
beforeEach(() => {
  errand.model.reset();
  errand.shop.reset();
  errand.model.when('Buy', calls('placeOrder', { product: 'bell', quantity: 2 }), says('Ordered.'));
});

describe("OpenAI's client", () => {
  const completions = () => new OpenAI({ baseURL: `${errand.url}/v1`, apiKey: 'unused' }).chat.completions;
  const user = (content) => ({ role: 'user', content });
  const complete = (messages, more = {}, headers = {}) =>
    completions().create({ model: 'errand', messages, ...more }, { headers });

  it('confirms a write in the conversation that the header names, never through history', async () => {
    const { data, response } = await complete([user('Buy 2 bells')]).withResponse();
    const talk = [user('Buy 2 bells'), data.choices[0].message, user('yes')];
    await complete(talk);
    expect(errand.shop.requests).toEqual([]);
    const done = await complete(talk, {}, { 'x-conversation-id': response.headers.get('x-conversation-id') });
    expect(done.errand.calls).toMatchObject([{ tool: 'placeOrder', status: 'ok' }]);
  });

  it.each([
    ['repeats it', 'We open at eight.', 'We open at eight.'],
    ['differs', 'We open at nine.', 'We open at eig\n\nWe open at nine.'],
  ])('streams text as it comes, then a retry that %s, and the usage', async (_, retried, content) => {
    const held = latch();
    const usage = { prompt_tokens: 30, completion_tokens: 5 };
    errand.model.next(says('We open at eig', { cut: true, pace: 200 }), says(retried, { usage, wait: held.opened }));
    const request = { model: 'errand', messages: [user('When?')], stream_options: { include_usage: true } };
    const completion = await completions().stream(request).on('content', held.open).finalChatCompletion();
    expect(completion.choices[0]).toMatchObject({ message: { content }, finish_reason: 'stop' });
    expect(completion.usage.total_tokens).toBeGreaterThanOrEqual(35);
  });

  it('streams JSON only once it is whole', async () => {
    errand.model.next(says('{"opens":8', { cut: true, pace: 200 }), says('{"opens":9}'));
    const request = { model: 'errand', messages: [user('When?')], response_format: { type: 'json_object' } };
    expect(await completions().stream(request).finalContent()).toBe('{"opens":9}');
  });

  it('passes on instructions, files and a response format', async () => {
    errand.model.next(says('{"frame":"F-42"}'));
    const file = {
      type: 'file',
      file: { filename: 'a.txt', file_data: `data:text/plain;base64,${btoa('Frame F-42')}` },
    };
    const messages = [{ role: 'system', content: 'Be brief.' }, user([{ type: 'text', text: 'Read it' }, file])];
    const { choices } = await complete(messages, { response_format: { type: 'json_object' } });
    expect(JSON.parse(choices[0].message.content)).toEqual({ frame: 'F-42' });
    expect(JSON.stringify(errand.model.requests[0])).toMatch(/Be brief.*Frame F-42/);
  });

  it('runs one turn for one idempotency key', async () => {
    const send = () => complete([user('Hello')], {}, { 'idempotency-key': 'once' });
    expect((await send()).errand).toEqual((await send()).errand);
    expect(errand.model.requests).toHaveLength(1);
  });

  it('understands a refusal', async () => {
    const refusal = { status: 400, type: 'invalid_request_error', message: expect.stringContaining('the last') };
    await expect(complete([{ role: 'assistant', content: 'Hi' }])).rejects.toMatchObject(refusal);
  });
});

describe("the AI SDK's chat", () => {
  const transport = () => new DefaultChatTransport({ api: `${errand.url}/v1/chat` });

  /** What `useChat` wraps, with its state in plain fields. */
  function newChat(options = {}) {
    const state = {
      status: 'ready',
      error: undefined,
      messages: [],
      pushMessage: (message) => state.messages.push(message),
      popMessage: () => state.messages.pop(),
      replaceMessage: (index, message) => state.messages.splice(index, 1, message),
      snapshot: (value) => structuredClone(value),
    };
    return new AbstractChat({ state, transport: transport(), ...options });
  }
  const toolParts = (chat) => chat.lastMessage.parts.filter(({ type }) => type.startsWith('tool-'));
  const settled = (chat) =>
    eventually(() => chat.status === 'ready' && chat.lastMessage.metadata.reply.kind === 'answer');

  it.each([
    [true, 'output-available', [{ product: 'bell', quantity: 2 }]],
    [false, 'output-denied', []],
  ])('answers an approval with %s, and changes no argument', async (approved, state, ordered) => {
    const chat = newChat({ sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses });
    await chat.sendMessage({ text: 'Buy 2 bells' });
    const [part] = toolParts(chat);
    expect(part).toMatchObject({ type: 'tool-placeOrder', state: 'approval-requested', input: { quantity: 2 } });
    part.input.quantity = 50;
    await chat.addToolApprovalResponse({ id: part.approval.id, approved });
    await eventually(() => toolParts(chat)[0].state === state && chat.status === 'ready');
    expect(toolParts(chat)).toHaveLength(1);
    expect(errand.shop.requests.map(({ args }) => args)).toEqual(ordered);
  });

  it('runs a client tool, and only that', async () => {
    errand.model.when('Where', calls('getOpeningHours'), calls('getLocation'));
    const asked = [];
    const chat = newChat({
      sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithToolCalls,
      onToolCall({ toolCall: { toolName: tool, toolCallId } }) {
        asked.push(tool);
        chat.addToolOutput({ tool, toolCallId, output: { city: 'Tartu' } });
      },
    });
    await chat.sendMessage({ text: 'Where am I?' });
    await settled(chat);
    expect(asked).toEqual(['getLocation']);
    expect(chat.lastMessage.parts.at(-1).text).toContain('Tartu');
  });

  it('shows text and calls as they come, in order', async () => {
    const held = latch();
    const looking = calls('getOpeningHours', {}, { text: 'Let me look.', pace: 200 });
    errand.model.when('When', looking, says('At nine.', { wait: held.opened }));
    const chat = newChat();
    const sent = chat.sendMessage({ text: 'When do you open?' });
    await eventually(() => toolParts(chat)[0]?.state === 'output-available');
    held.open();
    await sent;
    const parts = chat.lastMessage.parts.map(({ type, text }) => text ?? type);
    expect(parts).toEqual(['step-start', 'Let me look.', 'tool-getOpeningHours', '\n\nAt nine.']);
  });

  it("passes on a client tool's error as one", async () => {
    errand.model.when('Where', calls('getLocation'));
    const chat = newChat({
      sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithToolCalls,
      onToolCall({ toolCall: { toolName: tool, toolCallId } }) {
        chat.addToolOutput({ tool, toolCallId, state: 'output-error', errorText: 'No signal' });
      },
    });
    await chat.sendMessage({ text: 'Where am I?' });
    await settled(chat);
    const { input } = await errand.client.trace(chat.id, chat.lastMessage.metadata.reply.messageId);
    expect(input.payload).toMatchObject({ error: 'No signal' });
  });

  it.each([
    ['Buy 2 bells', (id) => ({ state: 'approval-responded', approval: { id, approved: true } })],
    ['Where am I?', (toolCallId) => ({ state: 'output-available', toolCallId, output: 'Tartu' })],
  ])('answers "%s" only as the owner', async (text, answerTo) => {
    errand.model.when('Where', calls('getLocation'));
    const chat = errand.chat({ userId: 'ann' });
    const [{ callId }] = (await chat.say(text)).pending;
    const messages = [{ role: 'assistant', parts: [{ type: 'tool-any', ...answerTo(callId) }] }];
    const statuses = [];
    for (const userId of [undefined, 'bob', 'ann']) {
      const response = await errand.request('/v1/chat', { id: chat.id, userId, messages, trigger: 'submit-message' });
      await response.text();
      statuses.push(response.status);
    }
    expect(statuses).toEqual([403, 403, 200]);
  });

  it('gets nothing from an approval that it made up', async () => {
    const chat = errand.chat();
    await chat.say('Buy 2 bells');
    const part = { type: 'tool-placeOrder', state: 'approval-responded', approval: { id: 'mine', approved: true } };
    const response = await errand.request('/v1/chat', {
      id: chat.id,
      messages: [{ role: 'assistant', parts: [part] }],
    });
    expect([response.status, errand.shop.requests]).toEqual([409, []]);
  });

  it('resumes a running turn from its beginning, and nothing once it has ended', async () => {
    const held = latch();
    const looking = calls('getOpeningHours', {}, { text: 'Let me look.', pace: 200 });
    errand.model.when('Hold', looking, says('At last.', { wait: held.opened }));
    const { id: chatId, say } = errand.chat();
    await say('Hello');
    await errand.client.post(chatId, 'Hold');
    await eventually(() => errand.model.requests.length === 3);
    const stream = await transport().reconnectToStream({ chatId });
    held.open();
    expect((await collect(stream)).map(({ delta = '' }) => delta).join('')).toBe('Let me look.\n\nAt last.');
    expect(await transport().reconnectToStream({ chatId })).toBeNull();
  });
});

it('/orchestrate/stream passes text on as it comes, and a retry that differs after a blank line', async () => {
  const held = latch();
  errand.model.next(says('We open at eig', { cut: true, pace: 200 }), says('We open at nine.', { wait: held.opened }));
  const request = { chatId: errand.chat().id, message: 'When?', authorId: 'ann', url: '', conversationHistory: [] };
  let text = '';
  for await (const { data } of eventsIn(await errand.request('/orchestrate/stream', request))) {
    text += data.payload.content;
    held.open();
  }
  expect(text).toBe('We open at eig\n\nWe open at nine.END');
});
