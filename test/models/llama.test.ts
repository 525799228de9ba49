// Against llama.cpp's real server: its template engine, its schema compiler and both of its APIs.
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { complete } from '../../activities/models/complete.js';
import { endpointSchema } from '../../protocol/config/model.js';
import { stage } from '../support/index.js';
import { LLAMA, startLlama } from '../support/llama.js';
import { lookup } from './step.js';
import { holdVariedConversation } from './varied.js';

const ANSWER = 'We open at nine.';
const OPENING = '<|im_start|>assistant\n';

describe.skipIf(!LLAMA)('llama-server', () => {
  let llama: Awaited<ReturnType<typeof startLlama>>;
  beforeAll(async () => {
    llama = await startLlama(ANSWER);
  });
  afterAll(() => llama.stop());

  it('has a template that refuses what strict ones refuse', async () => {
    const messages = (...roles) => ({ messages: roles.map((role) => ({ role, content: 'Hi' })) });
    await expect(llama.render(messages('system', 'user', 'user'))).rejects.toThrow('A user message after');
    await expect(llama.render(messages('system', 'user', 'assistant', 'system', 'user'))).rejects.toThrow(
      'Only the first',
    );
  });

  it('renders every request of a varied conversation, each beginning with the one before', async () => {
    const errand = await stage({ config: { instructions: 'Sell bells.' } });
    onTestFinished(errand.stop);
    await (await holdVariedConversation(errand)).say('And a poem', { instructions: 'Never rhyme.' });
    let before = '';
    for (const request of errand.model.requests) {
      const prompt = await llama.render(request);
      expect(prompt.slice(0, before.length)).toBe(before);
      before = prompt.slice(0, -OPENING.length);
    }
    expect(before).toMatch(/Sell bells.*Your bicycle is ready.*Now: .*Never rhyme/s);
  });

  const awkward = {
    name: '2fa_check',
    description: 'Checks a code',
    parameters: {
      type: 'object',
      properties: {
        'page[size]': { type: ['integer', 'null'], exclusiveMinimum: 0 },
        year: { type: 'string', pattern: '[0-9]{4}' },
        code: { type: 'string', pattern: '^(?!0)\\d+\\b$' },
        note: { type: 'string', maxLength: 100_000, format: 'html' },
        tags: { type: 'array', maxItems: 5000, items: { oneOf: [{ const: 'a' }, {}] } },
      },
    },
  };

  it.each(['chat', 'responses'])('takes awkward schemas and earlier turns on the %s API', async (api) => {
    const endpoint = endpointSchema.parse({ name: 'tiny', baseUrl: llama.baseUrl, api });
    const entries = [
      { role: 'assistant', text: 'Welcome.' },
      { role: 'user', text: 'Hi' },
      { role: 'assistant', text: 'Shall I?' },
      ...lookup('12345', 'Seen'),
      { role: 'user', text: 'When do you open?' },
    ];
    for (const toolChoice of [undefined, 'none']) {
      const request = { system: 'Be brief.', entries, tools: [awkward], toolChoice };
      const response = await complete(endpoint, request, { signal: new AbortController().signal }).catch((failure) =>
        expect.unreachable(failure.complaint),
      );
      expect(response).toMatchObject({ text: ANSWER, finish: 'stop', tokens: { input: expect.any(Number) } });
    }
  });

  it('says that a prompt is too long in a way that Errand knows', async () => {
    const endpoint = endpointSchema.parse({ name: 'tiny', baseUrl: llama.baseUrl });
    const request = { system: 'Be brief.', entries: [{ role: 'user', text: 'Hi '.repeat(20_000) }], tools: [] };
    await expect(complete(endpoint, request, { signal: new AbortController().signal })).rejects.toMatchObject({
      kind: 'overflow',
    });
  });
});
