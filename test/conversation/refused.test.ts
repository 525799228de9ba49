// What becomes of a refused value while the dialogue goes on to others.
import { expect, it } from 'vitest';
import { calls } from '../support/index.js';
import { object, scene, text } from './scene.js';

const item = object({ quantity: { type: 'integer' }, day: { type: 'string', format: 'date' } }, ['quantity']);
const parameters = object(
  {
    product: text,
    email: { type: 'string', format: 'email' },
    address: object({ city: text, floor: { type: 'integer', minimum: 0 } }, ['city']),
    colours: { type: 'array', items: { enum: ['red', 'blue', 'green'] } },
    items: { type: 'array', items: item },
  },
  ['product'],
);
const errand = scene({ tools: [{ client: { name: 'sendGift', description: 'Send a gift', parameters } }] });
const { say } = errand;
const gift = (args) => calls('sendGift', args);
const product = 'bell';

it('stays open when the model only invents another', async () => {
  const chat = errand.chat();
  await say(chat, 'Mail bob@', gift({ email: 'bob@' }));
  const reply = await say(chat, 'A bell', gift({ product, email: 'bob@example.com' }));
  expect(reply).toMatchObject({ kind: 'question', missing: ['email'] });
});

it('goes with the object that is cleared', async () => {
  const chat = errand.chat();
  await say(chat, 'To Tartu, floor -3', gift({ address: { city: 'Tartu', floor: -3 } }));
  expect((await say(chat, 'A bell, and no address', gift({ product, address: null }))).pending[0].args).toEqual({
    product,
  });
});

it("stays open when another item's field is answered", async () => {
  const chat = errand.chat();
  await say(chat, 'Two lots', gift({ product, items: [{ quantity: 1, day: '2031-02-31' }, {}] }));
  expect(await chat.say('40')).toMatchObject({ kind: 'question', missing: ['items.0.day'] });
});

it('stays open as a whole list, if one item was bad', async () => {
  const chat = errand.chat();
  await say(chat, 'In red and pink', gift({ colours: ['red', 'pink'] }));
  expect(await say(chat, 'A bell', gift({ product }))).toMatchObject({ missing: ['colours'] });
  expect((await chat.say('blue')).pending[0].args).toEqual({ product, colours: ['blue'] });
});

it.each(['Skip it, please', 'jäta vahele', 'Пропустить'])('is left out on "%s", with no model call', async (said) => {
  const chat = errand.chat();
  await say(chat, 'A bell, mail bob@', gift({ product, email: 'bob@' }));
  const reply = await chat.say(said);
  expect([reply.pending[0].args, reply.usage.modelCalls]).toEqual([{ product }, 0]);
});

it('is asked for again after "skip", if it is required', async () => {
  const chat = errand.chat();
  await say(chat, 'Buy 99 bells', calls('placeOrder', { product, quantity: 99 }));
  expect(await chat.say('skip')).toMatchObject({ kind: 'question', missing: ['quantity'], pending: [] });
});
