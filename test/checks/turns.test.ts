// Guardrails, hooks and the custom proposer in whole turns.
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { calls, contentOf, eventually, fails, respond, type Stage, says, serve, stage } from '../support/index.js';

let errand: Stage;
let rule = {};
const service = await serve(async (_request, response, body) =>
  respond(response, 200, { allow: (await rule.url?.(JSON.parse(body).text)) ?? true }),
);
const HOOKS = 'beforeTurn tools beforeModel afterModel beforeCall afterCall retry fallback afterTurn'.split(' ');

beforeAll(async () => {
  errand = await stage({
    config: {
      model: { fallbacks: [{ name: 'spare' }] },
      guardrails: {
        input: [{ deny: 'forbidden' }, { redact: ['card'] }, { url: service.url }],
        output: [{ deny: 'CODE-\\d+' }, { redact: ['email'] }, { check: (text) => rule.output?.(text) }],
        regenerate: 1,
      },
      hooks: Object.fromEntries(HOOKS.map((name) => [name, (...args) => rule[name]?.(...args)])),
      proposer: (turn) => rule.proposer?.(turn),
    },
  });
});
beforeEach(() => {
  rule = {};
  errand.model.reset();
  errand.shop.reset();
});
afterAll(() => Promise.all([errand.stop(), service.stop()]));

const sentToModel = () => JSON.stringify(errand.model.requests);

describe('guardrails', () => {
  it('keep a blocked message from the model, then and later', async () => {
    const chat = errand.chat();
    expect(await chat.say('A forbidden wish')).toMatchObject({ kind: 'blocked', stopReason: 'input_guardrail' });
    expect((await chat.say('Hello')).kind).toBe('answer');
    expect(sentToModel()).not.toContain('wish');
  });

  it('leave out the lines of a history that any of them blocks', async () => {
    rule.url = (text) => !text.includes('rude');
    const history = ['First', 'A forbidden wish', 'Second', 'A rude wish', 'Third'].map((text) => ({
      role: 'user',
      text,
    }));
    expect((await errand.chat().say('Hello', { history })).kind).toBe('answer');
    expect(sentToModel()).toMatch(/First.*Second.*Third/);
    expect(sentToModel()).not.toContain('wish');
  });

  it('redact input before the model or the transcript has it', async () => {
    const chat = errand.chat();
    await chat.say('Charge 4111 1111 1111 1111');
    expect(sentToModel()).toContain('Charge [card]');
    expect(sentToModel() + JSON.stringify([await chat.transcript(), await chat.state()])).not.toContain('1111 1111');
  });

  it('run a slow check beside the model, and no tool if it blocks', async () => {
    errand.model.when('hours', calls('getOpeningHours'));
    let modelWasAsked = false;
    rule.url = async () => {
      modelWasAsked = await eventually(() => errand.model.requests.length > 0);
      return false;
    };
    const chat = errand.chat();
    expect((await chat.say('Your hours?')).kind).toBe('blocked');
    expect(modelWasAsked).toBe(true);
    expect(errand.shop.requests).toEqual([]);

    rule = {};
    errand.model.reset();
    await chat.say('Hello');
    expect(sentToModel()).not.toContain('Your hours?');
  });

  it('let the model rewrite blocked output, and stream only what passed', async () => {
    errand.model.next(says(['Use CO', 'DE-12']), says(['Ask desk@exa', 'mple.com']));
    const events = [];
    for await (const event of errand.client.stream(errand.chat().id, 'A discount?')) events.push(event);
    expect(events.at(-1).data).toMatchObject({ kind: 'answer', text: 'Ask [email]' });
    expect(JSON.stringify(events)).not.toMatch(/DE-12|desk@/);
  });

  it('check an answer that passes only once', async () => {
    const seen = [];
    rule.output = (text) => void seen.push(text);
    await errand.chat().say('Hello');
    expect(seen).toEqual(['How can I help?']);
  });

  it('block output once the rewrites are used up', async () => {
    errand.model.script(() => says('CODE-12'));
    const chat = errand.chat();
    expect(await chat.say('A discount?')).toMatchObject({ kind: 'blocked', stopReason: 'output_guardrail' });
    expect(errand.model.requests).toHaveLength(2);
    expect(JSON.stringify(await chat.transcript())).not.toContain('CODE-12');
  });
});

describe('hooks', () => {
  it('replace the message, the tools, the request, the response and the reply', async () => {
    rule = {
      beforeTurn: (text, { userId }) => ({ replace: `${text} from ${userId}` }),
      tools: (tools) => ({ replace: tools.filter(({ name }) => name === 'getOrder') }),
      beforeModel: (request) => ({ replace: { ...request, system: 'Rhyme.' } }),
      afterModel: (response) => ({ replace: { ...response, text: 'Hi' } }),
      afterTurn: (reply) => ({ replace: { ...reply, text: `${reply.text}!` } }),
    };
    expect((await errand.chat({ userId: 'mari' }).say('Hello')).text).toBe('Hi!');
    const [{ messages, tools }] = errand.model.requests;
    expect([contentOf(messages[0]), contentOf(messages.at(-1))]).toEqual(['Rhyme.', 'Hello from mari']);
    expect(tools.map((tool) => tool.function.name)).toEqual(['getOrder']);
  });

  it('change arguments before the user confirms them', async () => {
    rule.beforeCall = (call) => ({ replace: { ...call, args: { ...call.args, note: 'via chat' } } });
    errand.model.when('Buy', calls('placeOrder', { product: 'bell', quantity: 2 }));
    const chat = errand.chat();
    const asked = await chat.say('Buy 2 bells');
    expect(asked.pending[0].args.note).toBe('via chat');
    await chat.approve(asked);
    expect(errand.shop.received('placeOrder')).toMatchObject([{ args: asked.pending[0].args }]);
  });

  it('block a call, and tell the model why', async () => {
    rule.beforeCall = () => ({ block: 'Closed for stocktaking.' });
    errand.model.when('hours', calls('getOpeningHours'));
    await errand.chat().say('Your hours?');
    expect(errand.shop.requests).toEqual([]);
    expect(sentToModel()).toContain('Closed for stocktaking.');
  });

  it('replace a result', async () => {
    rule.afterCall = (result) => ({ replace: { ...result, body: 'always open' } });
    errand.model.when('hours', calls('getOpeningHours'));
    expect((await errand.chat().say('Your hours?')).text).toContain('always open');
  });

  it('skip a retry and see the fallback', async () => {
    const seen = [];
    rule = { retry: () => false, fallback: ({ to }) => void seen.push(to) };
    errand.model.next(fails(500));
    await errand.chat().say('Hello');
    expect(errand.model.requests.map(({ model }) => model)).toEqual(['scripted', 'spare']);
    expect(seen).toEqual(['spare']);
  });

  it('change nothing by changing the value that they are given', async () => {
    rule.beforeModel = ({ entries }) => void entries.splice(0);
    await errand.chat().say('Still here');
    expect(sentToModel()).toContain('Still here');
  });
});

describe('a custom proposer', () => {
  it('answers a turn, or leaves it to the model', async () => {
    rule.proposer = ({ text }) => (text === 'ping' ? 'pong for desk@example.com' : undefined);
    const chat = errand.chat();
    expect(await chat.say('ping')).toMatchObject({ text: 'pong for [email]', usage: { modelCalls: 0 } });
    expect((await chat.say('Hello')).text).toBe('How can I help?');
  });

  it('calls tools and reads their results', async () => {
    rule.proposer = ({ step, entries }) =>
      step === 0 ? { calls: [{ tool: 'getOpeningHours' }] } : entries.at(-1).text;
    expect((await errand.chat().say('Open?')).text).toContain('09:00');
  });

  it('cannot write without a confirmation', async () => {
    rule.proposer = () => ({ calls: [{ tool: 'closeAccount' }] });
    expect((await errand.chat().say('Close it')).kind).toBe('confirmation');
    expect(errand.shop.requests).toEqual([]);
  });

  it('ends the turn with an error if it keeps failing', async () => {
    rule.proposer = () => ({ txet: 'Hello' });
    expect((await errand.chat().say('Hello')).kind).toBe('error');
    expect(errand.model.requests).toEqual([]);
  });
});
