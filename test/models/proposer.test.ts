import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { outputReader } from '../../activities/proposers/model/output.js';
import { parseExactJson } from '../../support/json.js';
import { calls, contentOf, fails, says } from '../support/index.js';
import { offeredIn, proposing } from './step.js';

const SPARE = { model: { fallbacks: [{ name: 'spare' }] } };
const CUT_OFF = { finishReason: 'length' };

describe('when a model fails', () => {
  it('it is tried again after Retry-After, and the fallback serves on the last attempt', async () => {
    const { model, propose, asked, readers } = await proposing(SPARE);
    model.next(fails(429, 'rate_limit', { 'retry-after': '2' }), says('Half', { cut: true }), says('Spare here.'));
    expect((await propose('Hi').catch((error) => error)).delayMs).toBeGreaterThan(2000);
    expect(await propose('Hi', { attempt: 3, lastAttempt: true })).toMatchObject({ model: { name: 'spare' } });
    expect([asked(), readers.text]).toEqual([['main', 'main', 'spare'], 'Spare here.']);
  });

  it.each([fails(429, 'insufficient_quota'), fails(401), fails(429, 'rate_limit', { 'retry-after': '600' })])(
    'with $error it is not asked again in that turn',
    async (failure) => {
      const { model, propose, asked } = await proposing(SPARE);
      model.next(failure, fails(503));
      await expect(propose('Hi')).rejects.toMatchObject({ name: 'TryAgain' });
      await propose('Hi', { attempt: 2 });
      await propose('Another turn');
      expect(asked()).toEqual(['main', 'spare', 'spare', 'main']);
    },
  );

  it('a refusal or a content filter is final', async () => {
    const { model, propose, asked, readers } = await proposing(SPARE);
    model.next(says('Well', { finishReason: 'content_filter' }), fails(400, 'content_filter'), {
      fields: { refusal: 'No.' },
    });
    for (const text of ['One', 'Two'])
      expect(await propose(text)).toMatchObject({ ending: 'blocked', stopReason: 'refusal' });
    expect(await propose('Three')).toMatchObject({ text: 'No.', stopReason: 'refusal' });
    expect([asked(), readers.text]).toEqual([['main', 'main', 'main'], 'No.']);
  });

  it('hooks can forbid the retry and the fallback, which leaves the step to the rules', async () => {
    const { model, propose, asked } = await proposing({
      ...SPARE,
      hooks: { retry: () => false, fallback: () => false },
    });
    model.next(fails(503));
    expect([await propose('Hi'), asked()]).toEqual([undefined, ['main']]);
  });
});

describe('a budget', () => {
  const priced = { price: { input: 1000, output: 1000 } };

  it('stops the call that it cannot cover, unless it only warns', async () => {
    const stopping = await proposing({ model: priced, limits: { budgetUsd: 0.01 } });
    expect([await stopping.propose('Hi'), stopping.asked()]).toMatchObject([
      { ending: 'error', stopReason: 'budget' },
      [],
    ]);
    const warning = await proposing({ model: priced, limits: { budgetUsd: 0.01, overBudget: 'warn' } });
    expect(await warning.propose('Hi')).toMatchObject({ text: 'How can I help?' });
  });

  it('needs a price for every model', async () => {
    await expect(proposing({ model: { ...priced, ...SPARE.model }, limits: { budgetUsd: 1 } })).rejects.toThrow(
      /price.*"spare"/,
    );
  });
});

describe('a response', () => {
  it('that is cut off is continued, a bounded number of times', async () => {
    const { model, propose, readers } = await proposing();
    model.next(says('One, ', CUT_OFF), says('two.'));
    expect([await propose('Count'), readers.text]).toMatchObject([
      { text: 'One, two.', stopReason: undefined },
      'One, two.',
    ]);
    model.when('Forever', says('On ', CUT_OFF));
    expect(await propose('Forever')).toMatchObject({ text: 'On On On ', stopReason: 'length' });
  });

  it('never yields a call that was cut off', async () => {
    const { model, propose } = await proposing();
    model.when('Buy', calls('placeOrder', { quantity: 1 }, CUT_OFF));
    expect(await propose('Buy 15')).toEqual({ by: 'model', ending: 'error', stopReason: 'length' });
  });

  it.each([
    'One moment. <tool_call> {"name": "getOrder", "arguments": {}}</tool_call>',
    '[TOOL_CALLS]getOrder[ARGS]{}',
    '<function=getOrder>{}</function>',
    '```json\n{"name": "getOrder", "parameters": {}}\n```',
  ])('that writes a call as text is tried again: %s', async (text) => {
    const { model, propose, readers } = await proposing();
    model.next(says(text));
    await expect(propose('Track it')).rejects.toThrow('wrote a call as text');
    expect(readers.text).toBe('');
  });

  it('that only speaks of such markup is an answer, of which readers get no markup early', async () => {
    const { model, propose, readers } = await proposing();
    model.next(says('Qwen writes <tool_call> tags.'));
    expect([(await propose('How?')).text, readers.text]).toEqual(['Qwen writes <tool_call> tags.', 'Qwen writes ']);
  });

  it('is corrected by reflection, which readers do not see', async () => {
    const { model, propose, readers, asked } = await proposing({ model: { reflections: 3 } });
    model.next(says('Five.'), says('Four.'), says('OK'));
    expect([(await propose('2 + 2?')).text, readers.text, asked().length]).toEqual(['Four.', '', 3]);
  });

  it('is asked for again if the output guardrails would block it', async () => {
    const { model, propose } = await proposing({ guardrails: { output: [{ deny: 'secret' }], regenerate: 1 } });
    model.next(says('The secret is 7.'), says('I cannot say.'));
    expect(await propose('Tell me')).toMatchObject({ text: 'I cannot say.' });
  });

  it('passes the hooks on tools, request and response, and is not streamed before them', async () => {
    const hooks = {
      tools: (tools) => ({ replace: tools.slice(0, 1) }),
      beforeModel: (request) => ({ replace: { ...request, system: 'Only this.' } }),
      afterModel: () => false,
    };
    const { model, propose, readers } = await proposing({ hooks });
    expect([await propose('Hi'), readers.text]).toMatchObject([{ ending: 'blocked' }, '']);
    expect(model.requests[0].messages.map(contentOf)).toEqual(['Only this.', 'Hi']);
    expect(offeredIn(model.requests[0])).toHaveLength(1);
  });
});

describe('an outputSchema', () => {
  const outputSchema = { type: 'object', required: ['stars'], properties: { stars: { type: 'integer' } } };

  it('is sent natively where it can be, and repaired by a note', async () => {
    const { model, propose } = await proposing({ model: { structuredOutput: true } });
    model.next(says('{"stars":"many"}'), says('Sure:\n```json\n{"stars":5}\n```'));
    expect((await propose('Rate it', { options: { outputSchema } })).output).toEqual({ stars: 5 });
    expect(model.requests[0].response_format.json_schema.schema).toEqual(outputSchema);
    const { messages } = model.requests[1];
    expect(messages.slice(1).map(contentOf)).toEqual(['Rate it', '{"stars":"many"}', '']);
    expect(messages.at(-1).content).toContain('/stars must be integer');
  });

  it('ends in an error if it is never met, and at once if it is no schema', async () => {
    const { propose, asked } = await proposing();
    expect(await propose('Rate it', { options: { outputSchema } })).toMatchObject({ ending: 'error' });
    expect((await propose('Rate it', { options: { outputSchema: { type: 'star' } } })).text).toContain(
      'not a valid JSON Schema',
    );
    expect(asked()).toHaveLength(3);
  });

  it('is not left to the rules when the model is down', async () => {
    const { model, propose } = await proposing();
    model.next(fails(401));
    expect(await propose('Rate it', { options: { outputSchema } })).toMatchObject({ ending: 'error' });
  });

  it('is met by any JSON object amid prose', () => {
    const { read } = outputReader({ type: 'object', required: ['value'] });
    const property = fc.property(fc.jsonValue(), (value) => {
      const json = JSON.stringify({ value });
      expect(read(`As "asked" [1], here: ${json}. Enjoy}`)).toEqual({ output: parseExactJson(json) });
    });
    fc.assert(property, { seed: 6 });
  });
});

describe("a message's tool", () => {
  const tool = { name: 'getOrder', args: { orderId: 'A-1001' } };

  it('is the only one offered, and Errand calls it if the model calls another', async () => {
    const { model, propose, readers } = await proposing();
    model.next(calls('closeAccount', {}, { text: 'Closing.' }));
    expect(await propose('Go', { options: { tool } })).toMatchObject({
      by: 'caller',
      calls: [{ name: 'getOrder', arguments: '{"orderId":"A-1001"}' }],
    });
    expect([offeredIn(model.requests[0]), readers.text]).toEqual([['getOrder'], '']);
    expect(model.requests[0].tool_choice).toEqual({ type: 'function', function: { name: 'getOrder' } });
  });

  it('is no longer forced once it has run', async () => {
    const { model, propose } = await proposing();
    expect(await propose('Go', { options: { tool }, outcomes: [{ tool: 'getOrder' }] })).toMatchObject({ by: 'model' });
    expect(model.requests[0].tool_choice).toBeUndefined();
  });

  it.each([
    [{ ...tool, strict: true }, 'did not call'],
    [{ name: 'getO' }, 'none of the 2 tools'],
    [{ name: 'fly' }, 'No tool is called "fly"'],
  ])('%j gives an error that names the cause', async (choice, cause) => {
    const { propose } = await proposing();
    expect(await propose('Go', { options: { tool: choice } })).toMatchObject({
      ending: 'error',
      text: expect.stringContaining(cause),
    });
  });
});

it("sends a message's model options over the configured ones", async () => {
  const { model, propose } = await proposing({ model: { temperature: 1, seed: 7, body: { top_k: 3 } } });
  await propose('Hi', { options: { model: { temperature: 0, reasoningEffort: 'low', toolChoice: 'required' } } });
  expect(model.requests[0]).toMatchObject({
    temperature: 0,
    seed: 7,
    top_k: 3,
    reasoning_effort: 'low',
    tool_choice: 'required',
  });
});

it('refuses to start with an instruction for a tool that does not exist', async () => {
  const instructions = { text: 'Mind refunds.', tools: ['refundOrdr'] };
  await expect(proposing({ instructions })).rejects.toThrow(/instructions\[0\]\.tools.*Did you mean "refundOrder"/);
});
