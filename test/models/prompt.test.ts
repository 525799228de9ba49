import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cutMiddle } from '../../activities/prompt/cut-middle.js';
import { definitionOf } from '../../activities/prompt/tool-definition.js';
import { newConversation } from '../../protocol/conversation.js';
import { fails, says } from '../support/index.js';
import { lookup, offeredIn, proposing } from './step.js';

const turns = (count, entriesOf) => ({
  turns: Array.from({ length: count }, (_, index) => ({ turn: index + 1, entries: entriesOf(index + 1) })),
});
const chat = (count, filler = '') =>
  turns(count, (turn) => [
    { role: 'user', text: `Question ${turn}. ${filler}` },
    { role: 'assistant', text: 'Noted.' },
  ]);
const summarising = (model, move = says('The gist.')) =>
  model.script(({ request }) => (request.tools ? undefined : move));
const last = (model) => JSON.stringify(model.requests.at(-1));
const LONG = 'It squeaks uphill. '.repeat(60);
const SMALL = { model: { contextWindow: 4000 } };

describe('the prompt', () => {
  it("begins the same every turn, and has the user's clock and tasks in a note after the user's text", async () => {
    const { model, propose } = await proposing({ instructions: 'Sell bells.' });
    await propose('First');
    const tasks = [{ tool: 'quoteDelivery', collectedParams: { speed: 'express' }, missing: ['day'] }];
    await propose('Second', { past: chat(1), conversation: { ...newConversation(), tasks } });
    const [first, second] = model.requests;
    expect([second.messages[0], second.tools]).toEqual([first.messages[0], first.tools]);
    expect(first.messages[0].content).toContain('Sell bells.');
    expect(second.messages.at(-1).content).toMatch(
      /^Second\n\n<errand>.*Wednesday,? 5 March 2031.*01:30.*express.*<\/errand>$/s,
    );
  });

  it('requires nothing at any depth, and keeps a parameter that is called "required"', () => {
    const inner = { type: 'object', required: ['required'], properties: { required: { type: 'boolean' } } };
    const parameters = { required: ['lines'], properties: { lines: { type: 'array', items: { anyOf: [inner] } } } };
    expect(definitionOf({ name: 'order', description: '', parameters }).parameters).toEqual({
      type: 'object',
      properties: { lines: { type: 'array', items: { anyOf: [{ type: 'object', properties: inner.properties }] } } },
    });
  });

  it('offers the same tools throughout, also when the model must answer', async () => {
    const { model, propose } = await proposing();
    const entries = [{ role: 'user', text: 'Hi' }, ...lookup(1, 'For more, call read_result')];
    await propose('Hi');
    await propose('Hi', { entries });
    await propose('Hi', { entries, mustAnswer: true });
    expect(new Set(model.requests.map((request) => offeredIn(request).join())).size).toBe(1);
    expect(model.requests.map((request) => request.tool_choice)).toEqual([undefined, undefined, 'none']);
  });

  it('says that an image could not be used if the server refuses it', async () => {
    const { model, store, propose } = await proposing();
    const bytes = Buffer.from('\x89PNG\r\n', 'latin1');
    const attachments = [await store.attachments.put('c', { name: 'bell.png', mediaType: 'image/png', bytes })];
    model.next(fails(400, 'invalid_image'));
    await propose('Look', { entries: [{ role: 'user', text: 'Look', attachments }] });
    expect(JSON.stringify(model.requests[0])).toContain('data:image/png;base64,');
    expect(last(model)).toMatch(/bell\.png.*could not be used/);
  });
});

describe('fitting the window', () => {
  it('shortens old results before it summarises', async () => {
    const { model, propose } = await proposing(SMALL);
    await propose('Next', {
      past: turns(3, (turn) => [{ role: 'user', text: 'Go' }, ...lookup(turn, LONG.repeat(5))]),
    });
    expect(model.requests).toHaveLength(1);
    expect(last(model)).toContain('left out for lack of room');
  });

  it('summarises old turns once, with the cheaper model, and stores the summary', async () => {
    const { model, store, propose, asked } = await proposing({
      model: { ...SMALL.model, summariser: { name: 'cheap' } },
    });
    summarising(model);
    await propose('Next', { past: chat(8, LONG) });
    await propose('Next', { past: chat(8, LONG), step: 1 });
    expect(asked()).toEqual(['cheap', 'main', 'main']);
    expect(JSON.stringify(model.requests[0])).toContain('Question 1.');
    expect(last(model)).toMatch(/The gist.*Question 8\./);
    expect(last(model)).not.toContain('Question 1.');
    expect((await store.turns.past('c')).summary).toBe('The gist.');
  });

  it('keeps the last 20 turns once there are over 60, however short', async () => {
    const { model, propose } = await proposing();
    await propose('Next', { past: chat(61) });
    expect(last(model).match(/Question \d+/g)).toHaveLength(20);
  });

  it('prunes if the summary fails, and leaves the turns for a later one', async () => {
    const { model, store, propose } = await proposing(SMALL);
    summarising(model, fails(500));
    expect(await propose('Next', { past: chat(8, LONG) })).toMatchObject({ text: 'How can I help?' });
    expect(last(model)).not.toContain('Question 1.');
    expect((await store.turns.past('c')).summary).toBeUndefined();
  });

  it('shrinks after an overflow, and remembers the smaller window', async () => {
    const { model, propose } = await proposing();
    const overflows = (request) => JSON.stringify(request).length > 12_000;
    model.script(({ request }) => (overflows(request) ? fails(400, 'context_length_exceeded') : undefined));
    expect(await propose('Next', { past: chat(12, LONG) })).toMatchObject({ text: 'How can I help?' });
    await propose('Again', { past: chat(12, LONG) });
    expect(model.requests.filter(overflows)).toHaveLength(1);
  });

  it('gets through a turn of 100 steps with every call paired and the request in sight', async () => {
    const { model, propose } = await proposing(SMALL);
    summarising(model);
    const entries = [{ role: 'user', text: 'Check them all' }];
    for (let step = 0; step < 100; step++) {
      entries.push(...lookup(step, `Result ${step}. ${LONG}`));
      await propose('Check them all', { entries, step });
      expect(last(model)).toMatch(new RegExp(`Check them all.*Result ${step}\\. ${LONG}`));
    }
    expect(last(model)).toContain('The gist.');
    expect(model.objections).toEqual([]);
    expect(model.requests.length).toBeLessThan(125);
    expect(Math.max(...model.requests.map((request) => JSON.stringify(request).length))).toBeLessThan(12_000);
  });

  it('summarises a long history that came with the message', async () => {
    const { model, propose } = await proposing(SMALL);
    summarising(model);
    const history = chat(300).turns.flatMap(({ entries }) => entries);
    await propose('Next', { entries: [...history, { role: 'user', text: 'Next' }] });
    expect(last(model)).toMatch(/The gist.*Question 300\..*Next/);
    expect(last(model).length).toBeLessThan(12_000);
  });

  it('cuts the middle out of a message that is too long by itself', async () => {
    const { model, propose } = await proposing(SMALL);
    await propose(`Начало ${'велосипед '.repeat(3000)} конец`);
    expect(last(model)).toMatch(/Начало.*left out for lack of room.*конец/);
    expect(Buffer.byteLength(last(model))).toBeLessThan(12_000);
  });

  it('never cuts through a character, nor leaves too much', () => {
    const texts = fc.string({ unit: fc.constantFrom('a', 'õ', '語', '🚲'), minLength: 100, maxLength: 400 });
    const property = fc.property(texts, fc.integer({ min: 20, max: 80 }), (text, tokens) => {
      const cut = cutMiddle(text, tokens);
      expect(cut).not.toContain('\uFFFD');
      expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(tokens * 3);
    });
    fc.assert(property, { seed: 6 });
  });
});
