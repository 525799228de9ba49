import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { readSmallTalk } from '../../activities/language/values/index.js';
import { type Stage, stage } from '../support/index.js';

describe('reading small talk', () => {
  const read = (text) => readSmallTalk(text, { language: 'en' });

  it.each([
    ['Hi there! 👋', 'greeting', 'en'],
    ['Hello, what can you do for me?', 'help', 'en'],
    ['OK, thanks a lot :)', 'thanks', 'en'],
    ['That’s all, thanks', 'goodbye', 'en'],
    ['Tere hommikust', 'greeting', 'et'],
    ['Millega sa saad mind aidata?', 'help', 'et'],
    ['Suur aitäh!', 'thanks', 'et'],
    ['Что ещё ты умеешь делать?', 'help', 'ru'],
    ['спасибо большое)))', 'thanks', 'ru'],
  ])('%s', (text, kind, language) => expect(read(text)).toEqual({ kind, language }));

  it.each(['Hello, where is my order?', 'What can you do about my bill?', 'No thanks', 'ok', '"hello"', '?', ''])(
    'finds none in "%s"',
    (text) => expect(read(text)).toBeUndefined(),
  );

  it('finds none beside a number, whatever else is there', () => {
    const isNone = (text, number) => read(`hello ${text} ${number}`) === undefined;
    fc.assert(fc.property(fc.string({ unit: 'grapheme' }), fc.nat(), isNone), { seed: 5 });
  });
});

describe('with no model', () => {
  const wording = {
    en: { phrases: { welcome: 'Any time.' } },
    de: { greeting: ['Moin'], phrases: { hello: 'Moin!' } },
  };
  const client = (name, description, properties = {}) => ({
    client: { name, description, parameters: { type: 'object', properties, required: Object.keys(properties) } },
  });
  const tools = [
    client('addNote', 'Add a note', { text: { type: 'string' } }),
    client('buyProduct', 'Buy a product', { product: { type: 'string' } }),
    client('goodbye', 'End the visit'),
    {
      client: {
        name: 'sendGift',
        description: 'Send a gift',
        parameters: { type: 'object', properties: { quantity: { type: 'integer', maximum: 5 } } },
      },
    },
  ];
  let errand: Stage;
  beforeAll(async () => {
    errand = await stage({ config: { model: null, wording, tools, overrides: { sendGift: { confirm: 'none' } } } });
  });
  afterAll(() => errand.stop());

  it.each([
    ['hello', 'en', /^Hello! Here are some things I can do:\n- Add a note.*without a model/s],
    ['What can you do?', 'en', /^Here are some things I can do:\n- /],
    ['thanks', 'en', /^Any time\.$/],
    ['Tere', 'et', /^Tere! Saan aidata/],
    ['Спасибо', 'ru', /^Пожалуйста!$/],
    ['moin', 'de', /^Moin! /],
  ])('answers "%s" without an apology', async (text, language, reply) => {
    expect(await errand.chat().say(text)).toMatchObject({
      kind: 'answer',
      language,
      text: expect.stringMatching(reply),
    });
  });

  it('asks the open question again, and takes no thanks for a yes', async () => {
    const chat = errand.chat();
    const { text: question } = await chat.say('Buy a product');
    const again = await chat.say('hello');
    expect(again).toMatchObject({ kind: 'question', missing: ['product'] });
    expect(again.text).toBe(`Hello!\n\n${question.split('\n')[0]}`);
    const { text, pending } = await chat.say('a bell');
    expect(await chat.say('thanks')).toMatchObject({
      kind: 'confirmation',
      text: expect.stringContaining(`Any time.\n\n${text} Answer`),
      pending,
    });
  });

  it.each(['hello', 'ok', 'blah blah'])(
    'runs nothing on "%s" while a refused optional value is asked for',
    async (text) => {
      const chat = errand.chat();
      await chat.say('Send a gift, quantity: 50');
      expect(await chat.say(text)).toMatchObject({ kind: 'question', missing: ['quantity'], pending: [] });
      expect((await chat.say('3')).pending).toMatchObject([{ tool: 'sendGift', args: { quantity: 3 } }]);
    },
  );

  it('takes a greeting as the text that was asked for', async () => {
    const chat = errand.chat();
    await chat.say('Add a note');
    expect((await chat.say('hello')).pending).toMatchObject([{ args: { text: 'hello' } }]);
  });

  it('leaves to a tool the words that name it', async () => {
    expect((await errand.chat().say('Goodbye')).pending).toMatchObject([{ tool: 'goodbye' }]);
  });

  it('tells a stray yes that nothing is waiting', async () => {
    const reply = await errand.chat().say('ok');
    expect(reply).toMatchObject({ kind: 'fallback', text: expect.stringMatching(/^Nothing is waiting/) });
  });
});
