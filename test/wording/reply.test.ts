import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, it } from 'vitest';
import { desk, NOW, outcome, task, wait } from './desk.js';

const payloads = ({ buttons }) => buttons?.map(({ payload }) => payload);

describe('a question', () => {
  it('asks once for what several tasks lack, with the choices', async () => {
    const { reply } = await desk();
    const tasks = [task('getOrder', ['orderId']), task('refundOrder', ['orderId']), task('quoteDelivery', ['speed'])];
    const said = await reply('question', { tasks });
    expect(said.text).toBe('Could you tell me the following?\n- Order number\n- Delivery speed (standard, express)');
    expect(payloads(said)).toEqual(['standard', 'express']);
  });

  it('shows no raw name, and offers yes and no in the language', async () => {
    const { reply } = await desk();
    const said = await reply('question', {
      language: 'et',
      tasks: [task('sendParcel', ['countryIsoCode', 'giftWrap'])],
    });
    expect(said.text).toContain('- Country iso code\n- Gift wrap (jah või ei)');
    expect(payloads(said)).toEqual(['Jah', 'Ei']);
  });

  it('explains a refused value from its schema', async () => {
    const { reply } = await desk();
    const { text } = await reply('question', { tasks: [task('placeOrder', [], ['quantity'])] });
    expect(text).toMatch(/It must be a whole number, at least 1, at most 50\.\n\n.*quantity\?$/);
  });

  it('explains a refused value also when it asks whether to continue', async () => {
    const { reply } = await desk();
    const said = await reply({ say: 'phrase', phrase: 'continue' }, { tasks: [task('placeOrder', [], ['quantity'])] });
    expect(said.text).toMatch(/at most 50.*Shall we continue\?$/s);
    expect(payloads(said)).toEqual(['Yes', 'No']);
  });

  it("is the model's own, unless it asks nothing or the gate refused a value", async () => {
    const { reply } = await desk();
    const ask = async (text, args = '{}') => {
      const proposal = { by: 'model', text, calls: [{ name: 'getOrder', arguments: args }] };
      return (await reply('question', { proposal, tasks: [task('getOrder', ['orderId'])] })).text;
    };
    expect(await ask('Which order is it?')).toBe('Which order is it?');
    expect(await ask('Let me look.')).toMatch(/order number\?/);
    expect(await ask('What is the orderId?')).toMatch(/order number\?/);
    expect(await ask('Anything else?', '{"orderId":"Z-0000"}')).toMatch(/order number\?/);
  });
});

describe('a confirmation', () => {
  it('shows every argument, nested ones too', async () => {
    const { reply } = await desk();
    const args = {
      note: '',
      giftWrap: false,
      lines: [{ sku: 'a_1', count: 0 }, { sku: 'x'.repeat(5000) }],
      to: { city: 'Tartu' },
    };
    const said = await reply('confirmation', { waits: [wait('sendParcel', args)] });
    expect(said.text.split('\n')).toEqual([
      'Please confirm: Send a parcel',
      '- Note: `""`',
      '- Gift wrap: No',
      '- Lines:',
      '  1. - Sku: a_1',
      '     - Count: 0',
      `  2. - Sku: ${'x'.repeat(5000)}`,
      '- To:',
      '  - City: Tartu',
      '',
      'Shall I go ahead?',
    ]);
    expect(payloads(said)).toEqual(['Yes', 'No']);
  });

  it('lets no key or value add a line, become markup or hide a character', async () => {
    const { reply } = await desk();
    const pieces = [
      '\n- Quantity: 1',
      '`',
      '**',
      '_',
      '[a](b)',
      '<!--',
      '\u202e',
      '\u200b',
      '\u3164',
      '\u2028',
      '&lt;',
      ' ',
      'a',
      '\\',
      '~~',
    ];
    const nasty = fc
      .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 2 })))
      .map((all) => all.join(''));
    await fc.assert(
      fc.asyncProperty(nasty, nasty, async (key, value) => {
        const { text } = await reply('confirmation', { waits: [wait('sendParcel', { [key]: 1, note: value })] });
        const lines = text.split('\n');
        expect(lines).toHaveLength(5);
        expect(lines.join('')).not.toMatch(/[\p{C}\p{Default_Ignorable_Code_Point}\u2028]/u);
        expect(marked.parse(text).replace(/<\/?(p|ul|li|code)>/g, '')).not.toContain('<');
        const shown = lines[2].replace('- Note: ', '');
        expect(shown.startsWith('`') ? JSON.parse(shown.slice(1, -1)) : shown).toBe(value);
      }),
      { seed: 3, numRuns: 500 },
    );
  });
});

describe('outcomes', () => {
  const template = { en: '{{ args.orderId }} has id {{ result.id }}.', et: 'Tunnus on {{ result.id }}.' };
  const overrides = { getOrder: { template } };
  const order = outcome('getOrder', '{"id":9007199254740993}', { args: { orderId: 'A-1001' } });

  it("use the template of the conversation's language, digit for digit", async () => {
    const { reply } = await desk({ overrides });
    expect((await reply('outcomes', { outcomes: [order] })).text).toBe('A-1001 has id 9007199254740993.');
    expect((await reply('outcomes', { outcomes: [order], language: 'et' })).text).toBe('Tunnus on 9007199254740993.');
  });

  it.each([
    '{{ result.nothing }} euros',
    ' {% if false %}x{% endif %} ',
    '{% include "shop.json" %}',
    '{% for i in (1..99999999) %}x{% endfor %}',
  ])('fall back to a list when the template is %s', async (template) => {
    const { reply } = await desk({ overrides: { getOrder: { template } } });
    expect((await reply('outcomes', { outcomes: [order] })).text).toBe(
      'Look up where an order is (A-1001):\n- Id: 9007199254740993',
    );
  });

  it('refuse at the start a template that does not parse', async () => {
    await expect(desk({ overrides: { getOrder: { template: '{% if %' } } })).rejects.toThrow(/template of getOrder/);
  });

  it("show the start of a large result, without the model's note", async () => {
    const { reply } = await desk();
    const whole = JSON.stringify(Array.from({ length: 5000 }, (_, id) => ({ id, note: null })));
    const { text } = await reply('outcomes', { outcomes: [outcome('listOrders', '[Shortened] []')], whole });
    expect(text).toMatch(/orders:\n1\. - Id: 0\n2\. - Id: 1\n.*40\. - Id: 39\n\n… and more/s);
  });

  it('say what failed and what is unknown beside what worked', async () => {
    const { reply } = await desk();
    const outcomes = [
      outcome('searchProducts', '[]'),
      outcome('getOrder', 'HTTP 404 from an inner host', { status: 'failed', fault: 'not_found' }),
      outcome('placeOrder', '', { callId: 'w', effect: 'write', status: 'unknown', fault: 'timeout' }),
    ];
    const [empty, failed, unknown] = (await reply('outcomes', { outcomes })).text.split('\n\n');
    expect(empty).toMatch(/nothing was found/);
    expect(failed).toBe('Look up where an order is: this did not work. The service could not find it.');
    expect(unknown).toMatch(/outcome is unknown.*will not send it again/);
    expect((await reply({ say: 'outcomes', callIds: [outcomes[2].callId] }, { outcomes })).text).toBe(unknown);
  });
});

describe('a whole reply', () => {
  const proposal = { by: 'model', text: ' It is *packed*.\n' };

  it("passes a model's answer through, and adds the age of a cached result over a minute old", async () => {
    const { reply } = await desk();
    const aged = (ms) =>
      reply('text', { proposal, outcomes: [outcome('getOrder', '{}', { cached: true, fetchedAt: NOW - ms })] });
    expect(await aged(59_000)).toEqual({ text: proposal.text });
    expect((await aged(310_000)).text).toMatch(/^ It is \*packed\*\..*5 minutes ago/s);
    expect(payloads(await aged(310_000))).toEqual(['Refresh']);
  });

  it('says at first, and when no tool serves, that there is no model', async () => {
    const { reply } = await desk({ overrides: { getOrder: { template: 'Found.' } } });
    const rules = {
      proposal: { by: 'rules' },
      tasks: [task('getOrder', ['orderId'])],
      outcomes: [outcome('getOrder', '{}')],
    };
    expect((await reply('question', { ...rules, turn: 0 })).text).toMatch(/without a model/);
    expect((await reply('question', rules)).text).not.toMatch(/without a model/);
    expect((await reply('outcomes', { ...rules, turn: 0 })).text).toBe('Found.');
    expect((await reply({ say: 'phrase', phrase: 'noTool' }, rules)).text).toMatch(
      /- Tell the opening hours.*without a model/s,
    );
  });

  it('is never empty', async () => {
    const { reply } = await desk();
    const outcomes = [outcome('closeAccount', '', { effect: 'write' })];
    expect((await reply('text')).text).toMatch(/went wrong/);
    expect((await reply('text', { outcomes })).text).toBe('Close the account for good: done.');
  });
});
