import { expect, it } from 'vitest';
import { voiceOf } from '../../activities/language/wording/voice.js';
import { desk, task } from './desk.js';

it.each([
  ['Buy 2 bells', 'en'],
  ['A-1001', 'en'],
  ['Weather in Võru', 'en'],
  ['order status', 'en'],
  ['Where is улица Пушкина?', 'en'],
  ['Tere!', 'et'],
  ['Riigipühad sel aastal', 'et'],
  ['Статус заказа A-1001', 'ru'],
  ['Wo ist meine Bestellung von letzter Woche?', 'de'],
])('opens "%s" in %s', async (text, language) => {
  expect(await (await desk()).languageOf(text)).toBe(language);
});

it('holds the language through short answers and open tasks, and changes it on a clear sentence', async () => {
  const { languageOf } = await desk();
  const sentence = 'Could you tell me the opening hours?';
  expect(await languageOf('yes please', { language: 'et' })).toBe('et');
  expect(await languageOf(sentence, { language: 'et', tasks: [task('getOrder', ['orderId'])] })).toBe('et');
  expect(await languageOf(sentence, { language: 'et' })).toBe('en');
});

it.each([
  [{ language: 'ru' }, 'ru'],
  [{ instructions: 'You sell lamps. Always answer in Estonian, even if the user writes in English.' }, 'et'],
  [{ instructions: ['Be brief.', 'Отвечай только на русском.'] }, 'ru'],
  [{ instructions: 'Vasta alati eesti keeles.' }, 'et'],
  [{ instructions: 'Respond only in German' }, 'de'],
  [{ instructions: 'If the user writes in Russian, answer in Russian.' }, 'en'],
  [{ instructions: 'Never reply in Russian. Answer questions on holidays in Estonian towns.' }, 'en'],
  [{ instructions: 'Answer in Estonian and Russian.' }, 'en'],
])('under %j speaks %s to an English speaker', async (written, language) => {
  expect(await (await desk(written)).languageOf('Where is my order?')).toBe(language);
});

it('speaks an added language, and English where it has no phrase', async () => {
  const de = { phrases: { ask: 'Wie lautet {question}?' }, labels: { orderId: 'die Bestellnummer' } };
  const { reply, languageOf } = await desk({ wording: { de } });
  expect(await languageOf('Bestellung verfolgen')).toBe('de');
  const state = { language: 'de', tasks: [task('getOrder', ['orderId'])] };
  expect((await reply('question', state)).text).toBe('Wie lautet die Bestellnummer?');
  expect((await reply({ say: 'phrase', phrase: 'dropped' }, state)).text).toMatch(/dropped/);
});

it('refuses a phrase that is misspelled or has lost a placeholder', async () => {
  await expect(desk({ wording: { en: { phrases: { gaveup: 'Bye' } } } })).rejects.toThrow(
    /gaveup.*Did you mean gaveUp/,
  );
  await expect(desk({ wording: { en: { phrases: { confirm: 'Sure?' } } } })).rejects.toThrow(/must have \{action\}/);
});

it('lets a rewording leave out a placeholder that only adds detail', async () => {
  const reworded = (badEdit) => desk({ wording: { en: { phrases: { badEdit } } } });
  await expect(reworded('{action}: no change.')).resolves.toBeDefined();
  await expect(reworded('Bad {parameters}.')).rejects.toThrow(/must have \{action\}/);
});

it.each(['et', 'ru'] as const)('has the placeholders of every English phrase in %s', async (language) => {
  const { [language]: built } = await import(`../../activities/language/phrases/${language}.ts`);
  await expect(desk({ wording: { [language]: { phrases: built.phrases } } })).resolves.toBeDefined();
});

it.each([
  ['order number', 'Could you tell me the order number?'],
  ['day of delivery', 'Could you tell me the day of delivery?'],
  ['what to look for', 'Could you tell me what to look for?'],
  ['filter by status', 'Could you tell me this: filter by status?'],
  ['which day do you want', 'Could you tell me this: which day do you want?'],
  ['heavy (yes or no)', 'Could you tell me this: heavy (yes or no)?'],
])('asks for "%s" in a sentence that it fits', (label, question) => {
  expect(voiceOf({}, 'en').ask(label)).toBe(question);
});
