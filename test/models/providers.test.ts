import { afterEach, describe, expect, it, vi } from 'vitest';
import { providerOf } from '../../activities/models/client.js';
import { knownQuirks } from '../../activities/models/quirks.js';
import { endpointSchema, modelKeys, SUGGESTED_MODEL } from '../../protocol/config/model.js';
import { respond } from '../support/http.js';
import { delta, HELLO, provider, sse } from './wire.js';

const look = { name: 'look', description: 'Looks', parameters: { type: 'object', properties: {} } };
const step = (id, extras?, callExtras?) => [
  { role: 'assistant', text: '', calls: [{ id, name: 'look', arguments: '{}', extras: callExtras }], extras },
  { role: 'tool', id, text: 'Seen' },
];
const after = (...steps) => ({ entries: [{ role: 'user', text: 'Hi' }, ...steps.flat()], tools: [look] });

afterEach(() => vi.unstubAllEnvs());

describe('credentials', () => {
  it('from the environment go to the default server and to no other', async () => {
    const [usual, other] = await Promise.all([provider(() => HELLO), provider(() => HELLO)]);
    vi.stubEnv('OPENAI_BASE_URL', usual.endpoint.baseUrl);
    vi.stubEnv('OPENAI_API_KEY', 'secret-key');
    vi.stubEnv('OPENAI_ORG_ID', 'secret-org');
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Team: secret-team');
    await Promise.all([usual.ask(), other.ask()]);
    expect(usual.received[0].headers.authorization).toBe('Bearer secret-key');
    expect(other.received[0].headers.authorization).toBeUndefined();
    expect(JSON.stringify(other.received)).not.toContain('secret');
  });

  it('are shared only with a fallback that names no server or key of its own', () => {
    const fallbacks = [{ name: 'b' }, { name: 'c', baseUrl: 'http://127.0.0.1:2/v1' }];
    const model = modelKeys.model.parse({ name: 'a', baseUrl: 'http://127.0.0.1:1/v1', apiKey: 'key', fallbacks });
    expect(model.fallbacks.map(({ baseUrl, apiKey }) => [baseUrl, apiKey])).toEqual([
      ['http://127.0.0.1:1/v1', 'key'],
      ['http://127.0.0.1:2/v1', undefined],
    ]);
  });
});

describe('a failure', () => {
  it.each([
    [503, {}, 'transient'],
    [429, { message: 'Too many tokens this minute' }, 'transient'],
    [429, { code: 'project_spend_limit_exceeded' }, 'rejected'],
    [401, { code: 'invalid_api_key' }, 'rejected'],
    [400, { code: 'context_length_exceeded' }, 'overflow'],
    [400, { type: 'exceed_context_size_error', code: 400 }, 'overflow'],
    [400, { code: 'content_filter' }, 'filtered'],
    [400, { message: 'Unknown field' }, 'invalid'],
  ])('with status %i and %j is %s', async (status, error, kind) => {
    const { ask, usages } = await provider((response) => respond(response, status, { error }));
    await expect(ask()).rejects.toMatchObject({ kind });
    expect(usages).toMatchObject([{ modelCalls: 1, inputTokens: 0, outputTokens: 0 }]);
  });

  it.each([
    [400, { object: 'error', message: 'Too large for model with 32768 maximum context length' }, 'overflow', /400/],
    [
      400,
      [{ error: { code: 400, message: 'The count exceeds the maximum number of tokens allowed' } }],
      'overflow',
      /400/,
    ],
    [400, [{ error: { code: 400, message: 'API key not valid. Please pass a valid API key.' } }], 'rejected', /apiKey/],
    [
      400,
      { error: { code: 'tool_use_failed', failed_generation: 'Mind the context window' } },
      'transient',
      /tool_use/,
    ],
    [404, { error: { code: 'model_not_found' } }, 'rejected', /no model of that name/],
    [429, { error: { type: 'insufficient_quota' } }, 'rejected', /no quota/],
    [400, { error: { message: 'Your credit balance is too low to access the API.' } }, 'rejected', /no quota/],
    [429, [{ error: { code: 429, status: 'RESOURCE_EXHAUSTED' } }], 'transient', /rate limit or a quota/],
    [400, { message: 'The prompt (length 5000) is longer than the maximum model length of 4096' }, 'overflow', /400/],
    [400, { error: { message: 'Your request exceeded model token limit: 262144' } }, 'overflow', /400/],
    [400, { error: { message: 'Range of input length should be [1, 30720]' } }, 'overflow', /400/],
    [400, { message: 'Please reduce the length of the messages or completion.' }, 'overflow', /400/],
    [422, { error: '`inputs` tokens + `max_new_tokens` must be <= 1512' }, 'overflow', /422/],
    [400, { error: { message: 'max_tokens exceeds the limit of 8192' } }, 'invalid', /doctor/],
    [404, '<html>Not Found</html>', 'rejected', /baseUrl/],
  ])('with status %i and the body %j is %s, and explained', async (status, body, kind, explanation) => {
    const { ask } = await provider((response) => respond(response, status, body));
    await expect(ask()).rejects.toMatchObject({ kind, explanation: expect.stringMatching(explanation) });
  });

  const forever = (event) => (response) => {
    const timer = setInterval(() => response.write(sse(event)), 1);
    response.on('close', () => clearInterval(timer));
  };

  it.each([
    ['slow text', delta({ content: 'la ' }), { responseTimeout: '100ms' }, 'did not end'],
    ['a flood', delta({ tool_calls: [{ function: { arguments: 'la '.repeat(50_000) } }] }), {}, 'did not end'],
    ['empty deltas', delta({ content: '' }), { startTimeout: '100ms' }, 'fell silent'],
    ['keep-alive events', { type: 'keepalive' }, { api: 'responses', startTimeout: '100ms' }, 'fell silent'],
  ])('ends a stream of %s that would go on for ever', async (_, event, settings, message) => {
    const { ask } = await provider(forever(event), settings);
    await expect(ask()).rejects.toThrow(message);
  });

  it("carries Retry-After, and none of the server's words", async () => {
    const error = { message: 'Slow down, key sk-123', code: 'rate_limit' };
    const { ask } = await provider((response) => respond(response, 429, { error }, { 'retry-after': '3' }));
    await expect(ask()).rejects.toMatchObject({ retryAfterMs: 3000, message: 'HTTP 429 rate_limit' });
  });

  it('is what a stalled stream becomes, and what it produced is counted', async () => {
    const stall = (response) => response.write(sse(delta({ content: 'Once upon' })));
    const { ask, usages } = await provider(stall, { idleTimeout: '50ms' });
    await expect(ask()).rejects.toThrow('the model fell silent');
    expect(usages[0].outputTokens).toBeGreaterThan(0);
  });

  it('is not what an abort becomes', async () => {
    const controller = new AbortController();
    const { ask } = await provider(() => controller.abort(new Error('Cancelled')));
    await expect(ask({}, controller.signal)).rejects.toThrow('Cancelled');
  });

  it('comes with no request once the rate limit is used up', async () => {
    const { ask, received } = await provider(() => HELLO, { requestsPerMinute: 1 });
    await ask();
    await expect(ask()).rejects.toMatchObject({ kind: 'rejected' });
    expect(received).toHaveLength(1);
  });
});

describe('cost', () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 400 } };
  const costAt = async (settings) => {
    const { ask, usages } = await provider(() => HELLO + sse({ choices: [], usage }), settings);
    await ask();
    return usages[0].costUsd;
  };

  it('counts what is written to the cache at its own price', async () => {
    const written = { ...usage, prompt_tokens_details: { cached_tokens: 400, cache_write_tokens: 500 } };
    const price = { input: 10, cachedInput: 1, cacheWrite: 20, output: 0 };
    const { ask, usages } = await provider(() => HELLO + sse({ choices: [], usage: written }), { price });
    await ask();
    expect(usages[0].costUsd).toBeCloseTo((100 * 10 + 400 + 500 * 20) / 1e6, 6);
  });

  it('follows the configured price, else the published one, and is never taken for zero', async () => {
    expect(await costAt({ price: { input: 10, cachedInput: 1, output: 100 } })).toBeCloseTo(0.0164);
    expect(await costAt({ name: SUGGESTED_MODEL })).toBeGreaterThan(0);
    expect(await costAt({})).toBeUndefined();
  });
});

describe('a Chat Completions request', () => {
  it('marks the system message and its end for the cache of a Claude, unless the server objects', async () => {
    const marksIn = ({ messages }) => messages.map((message) => JSON.stringify(message).includes('cache_control'));
    const objects = (response, body) =>
      marksIn(body).includes(true)
        ? respond(response, 400, { error: { message: 'Unknown field cache_control' } })
        : HELLO;
    const { ask, received } = await provider(objects, { name: 'anthropic/claude-sonnet' });
    await ask(after(step('a')));
    expect(received.map(marksIn)).toEqual([
      [true, false, false, true],
      [false, false, false, false],
    ]);
  });

  it('has extras for their own provider only, and stand-ins where Errand made the call', async () => {
    const [own, other] = await Promise.all([provider(() => HELLO), provider(() => HELLO)]);
    const extras = (data) => ({ provider: providerOf(own.endpoint), data });
    const signed = { extra_content: { google: { thought_signature: 'mine' } } };
    const request = after(step('a', extras({ reasoning_content: 'mine' }), extras(signed)), step('b'));
    await Promise.all([own.ask(request), other.ask(request)]);
    expect(own.received[0].messages.filter(({ tool_calls }) => tool_calls)).toMatchObject([
      { reasoning_content: 'mine', tool_calls: [signed] },
      { reasoning_content: '', tool_calls: [{ extra_content: { google: { thought_signature: expect.any(String) } } }] },
    ]);
    expect(JSON.stringify(other.received)).not.toMatch(/mine|reasoning_content|extra_content/);
  });

  it.each([
    ['Missing `reasoning_content` field', ({ messages }) => messages.at(-2).reasoning_content === ''],
    ["Use 'max_completion_tokens' instead.", (body) => body.max_completion_tokens === 99 && !body.max_tokens],
  ])('adapts for good to a server that says: %s', async (message, suits) => {
    const answer = (response, body) => (suits(body) ? HELLO : respond(response, 400, { error: { message } }));
    const { ask, received } = await provider(answer, { maxOutputTokens: 99 });
    const request = after(step('a'));
    await ask(request);
    await ask(request);
    expect(received).toHaveLength(3);
  });
});

describe('the Responses API', () => {
  const thought = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' };
  const done = (item) => ({ type: 'response.output_item.done', item });

  it('gives calls, and gets their reasoning back with the results', async () => {
    const stream = sse(done(thought), done({ type: 'function_call', call_id: 'c', name: 'look', arguments: '{}' }), {
      type: 'response.completed',
      response: { usage: { input_tokens: 9, output_tokens: 4 } },
    });
    const { ask, endpoint, received, usages } = await provider(() => stream, { api: 'responses' });
    const { calls, extras } = await ask(after());
    expect([calls, usages[0].outputTokens]).toEqual([[{ name: 'look', arguments: '{}' }], 4]);

    const hostedTools = [{ type: 'web_search' }];
    const own = { provider: providerOf(endpoint), data: extras };
    await ask({ ...after(step('a', own), step('b')), options: { hostedTools } });
    expect(received[1]).toMatchObject({ path: '/v1/responses', store: false });
    expect(received[1].tools).toEqual([{ type: 'function', strict: false, ...look }, ...hostedTools]);
    expect(received[1].input.slice(2)).toEqual([
      thought,
      { type: 'function_call', call_id: 'a', name: 'look', arguments: '{}' },
      { type: 'function_call_output', call_id: 'a', output: 'Seen' },
      { type: 'function_call', call_id: 'b', name: 'look', arguments: '{}' },
      { type: 'function_call_output', call_id: 'b', output: 'Seen' },
    ]);
  });

  const message = (phase, text) => ({ type: 'message', phase, content: [{ type: 'output_text', text }] });
  const streamOf = (...items) =>
    sse(
      ...items.flatMap((item) => [
        { type: 'response.output_item.added', item },
        ...(item.content ?? []).map(({ text }) => ({ type: 'response.output_text.delta', delta: text })),
        done(item),
      ]),
      { type: 'response.completed', response: {} },
    );

  it('keeps commentary out of an answer, takes it for the text beside a call, and labels earlier answers', async () => {
    const aside = message('commentary', 'Let me see.');
    const streams = [
      streamOf(aside, message('final_answer', 'Nine.')),
      streamOf(aside, { type: 'function_call', name: 'look' }),
    ];
    const { ask, endpoint, received } = await provider(() => streams.shift(), { api: 'responses' });
    const { text, extras: data } = await ask();
    const answer = { role: 'assistant', text, extras: { provider: providerOf(endpoint), data } };
    expect(await ask(after(answer, { role: 'user', text: 'Look' }))).toMatchObject({
      text: 'Let me see.',
      calls: [{ name: 'look' }],
    });
    expect(received[1].input[2]).toEqual({
      type: 'message',
      role: 'assistant',
      content: 'Nine.',
      phase: 'final_answer',
    });
  });

  it.each([
    [SUGGESTED_MODEL, 'https://shop.openai.azure.com/openai/v1', true],
    [SUGGESTED_MODEL, 'https://shop.services.ai.azure.com/openai/v1/', true],
    [SUGGESTED_MODEL, 'https://api.openai.com/v1', true],
    ['gpt-4.1', 'https://shop.openai.azure.com/openai/v1', false],
    [SUGGESTED_MODEL, 'https://proxy.example/v1', false],
  ])('is the default for %s at %s: %j', (name, baseUrl, isDefault) => {
    expect(knownQuirks(endpointSchema.parse({ name, baseUrl })).has('responsesApi')).toBe(isDefault);
  });

  it('is turned to for a deployment that takes tools only there', async () => {
    const error = {
      message: 'Function tools with reasoning_effort are not supported. Please use /v1/responses instead.',
    };
    const answer = (response, { input }) =>
      input ? streamOf(message(null, 'Hello')) : respond(response, 400, { error });
    const { ask, received } = await provider(answer);
    await ask(after());
    await ask(after());
    expect(received.map(({ path }) => path.split('/').at(-1))).toEqual([
      'completions',
      'completions',
      'responses',
      'responses',
    ]);
  });

  it('tells a cut-off answer from a failed one', async () => {
    const endings = [
      { type: 'response.incomplete', response: { incomplete_details: { reason: 'max_output_tokens' } } },
      { type: 'response.failed', response: { error: { code: 'server_error' } } },
    ];
    const answer = () => sse({ type: 'response.output_text.delta', delta: 'Half' }, endings.shift());
    const { ask } = await provider(answer, { api: 'responses' });
    expect(await ask()).toMatchObject({ text: 'Half', finish: 'length' });
    await expect(ask()).rejects.toMatchObject({ kind: 'transient' });
  });
});
