import { afterAll, beforeAll, expect, it } from 'vitest';
import { calls, type Stage, stage } from '../support/index.js';

const template = { en: 'That is {{ result.price }} euros.', ru: 'Это стоит {{ result.price }} евро.' };

let errand: Stage;
beforeAll(async () => {
  errand = await stage({ config: { overrides: { quoteDelivery: { template } } } });
});
afterAll(() => errand.stop());

it('fills a form in Russian, answers and refreshes with one model call in all', async () => {
  errand.model.when('доставка', calls('quoteDelivery'));
  const chat = errand.chat();
  const question = await chat.say('Сколько стоит доставка?');
  const replies = [question, await chat.say(question.buttons[1].payload), await chat.say('5 марта 2031')];
  expect(replies[2]).toMatchObject({ language: 'ru', text: 'Это стоит 12 евро.' });
  expect(replies[2].calls[0].args).toEqual({ speed: 'express', day: '2031-03-05' });

  replies.push(await chat.say('Обновить'));
  expect(errand.shop.received('quoteDelivery')).toHaveLength(2);
  expect(replies.map(({ usage }) => usage.modelCalls)).toEqual([1, 0, 0, 0]);
});

it('explains a value out of range, then confirms, and sends nothing on a hedged yes', async () => {
  errand.model.when('lamps', calls('placeOrder', { product: 'lamp' }));
  const chat = errand.chat();
  await chat.say('I need some lamps');
  expect(await chat.say('seventy five')).toMatchObject({
    text: expect.stringContaining('at most 50'),
    usage: { modelCalls: 0 },
  });
  expect((await chat.say('two')).text).toContain('- Product: lamp\n- Quantity: 2');
  await chat.say('yes?');
  expect(errand.shop.received('placeOrder')).toEqual([]);
});
