import { expect, it } from 'vitest';
import { desk, task, wait } from './desk.js';

const confirming = { waits: [wait('placeOrder', { product: 'lamp', quantity: 1 })] };
const called = (name, args) => ({ by: 'plain', calls: [{ name, arguments: JSON.stringify(args) }] });

it('takes a whole yes or no for an answer to a confirmation', async () => {
  const { propose } = await desk();
  for (const text of ['yes', 'Yes please!', 'OK, go ahead.', '👍🏽', 'Jah', 'да, конечно']) {
    expect(await propose(text, confirming)).toEqual({ by: 'plain', answer: 'yes' });
  }
  for (const text of ['No thanks', 'of course not', 'ei', 'Нет.']) {
    expect(await propose(text, confirming)).toEqual({ by: 'plain', answer: 'no' });
  }
});

it('takes nothing hedged for a yes', async () => {
  const { propose } = await desk();
  for (const text of [
    'yes?',
    'yes, but two',
    'yes…',
    'ok cancel',
    'yeah no',
    'not sure',
    'sure 🙄',
    '"yes"',
    'y̸es',
    '',
  ]) {
    expect(await propose(text, confirming), text).toBeUndefined();
  }
});

it('leaves a yes to the model when nothing asked the user for one', async () => {
  const { propose } = await desk();
  expect(await propose('yes')).toBeUndefined();
  expect(await propose('yes', { waits: [wait('placeOrder', {}, 'approver')] })).toBeUndefined();
  expect(await propose('yes', confirming, { step: 1 })).toBeUndefined();
  expect(await propose('', confirming, { message: { text: 'yes', attachments: [{ id: 'a' }] } })).toBeUndefined();
});

it("knows an added language's yes only in that language", async () => {
  const { propose } = await desk({ wording: { de: { yes: ['Ja'] } } });
  expect((await propose('ja!', { ...confirming, language: 'de' }))?.answer).toBe('yes');
  expect(await propose('ja', { ...confirming, language: 'et' })).toBeUndefined();
});

it('drops open tasks on "never mind"', async () => {
  const { propose } = await desk();
  expect(await propose('No, never mind', { tasks: [task('getOrder', ['orderId'])] })).toEqual({
    by: 'plain',
    answer: 'drop',
  });
  expect(await propose('never mind')).toBeUndefined();
});

it('gives a typed value to the one parameter that it fits', async () => {
  const { propose } = await desk();
  const tasks = [
    task('quoteDelivery', ['speed', 'day']),
    task('getOrder', ['orderId']),
    task('refundOrder', ['orderId']),
  ];
  expect(await propose('tomorrow', { tasks })).toEqual(called('quoteDelivery', { day: '2031-02-13' }));
  expect(await propose('Express', { tasks })).toEqual(called('quoteDelivery', { speed: 'express' }));
  expect(await propose('A-1001', { tasks })).toEqual(called('getOrder', { orderId: 'A-1001' }));
  const parcel = { tasks: [task('sendParcel', ['address.postDate', 'time', 'countryIsoCode'])] };
  expect(await propose('today', parcel)).toEqual(called('sendParcel', { address: { postDate: '2031-02-12' } }));
  expect(await propose('3pm', parcel)).toEqual(called('sendParcel', { time: '15:00:00' }));
});

it('leaves to the model free text, and a value that two parameters could take', async () => {
  const { propose } = await desk();
  expect(await propose('lamp', { tasks: [task('placeOrder', ['product'])] })).toBeUndefined();
  expect(
    await propose('3', { tasks: [task('placeOrder', ['quantity']), task('sendParcel', ['floor'])] }),
  ).toBeUndefined();
  expect(await propose('7', { tasks: [task('sendParcel', ['floor', 'time'])] })).toBeUndefined();
  expect(await propose('the 5th', { tasks: [task('sendParcel', ['floor', 'address.postDate'])] })).toBeUndefined();
  expect(await propose('4711', { tasks: [task('sendParcel', ['floor', 'customerId'])] })).toBeUndefined();
});

it('proposes a value that is out of range, so that it is explained', async () => {
  const { propose } = await desk();
  expect(await propose('75', { tasks: [task('placeOrder', ['quantity'])] })).toEqual(
    called('placeOrder', { quantity: 75 }),
  );
});

it('gives both readings of a no that could also be a value', async () => {
  const { propose } = await desk();
  const state = { tasks: [task('sendParcel', ['giftWrap'])], awaitingContinuation: true };
  expect(await propose('no', state)).toEqual({ ...called('sendParcel', { giftWrap: false }), answer: 'no' });
});

it('repeats the reads of the last reply on "refresh", and never its writes', async () => {
  const { propose } = await desk();
  const calls = [
    { tool: 'getOrder', args: { orderId: 'A-1001' } },
    { tool: 'closeAccount', args: {} },
  ];
  expect((await propose('Refresh', { lastReply: { calls } })).calls).toEqual([
    { name: 'getOrder', arguments: '{"orderId":"A-1001"}', fresh: true },
  ]);
});
