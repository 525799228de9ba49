import { afterEach, expect, it, vi } from 'vitest';
import { calls } from '../support/index.js';
import { scene, several } from './scene.js';

// The worker runs in this process, so this moves the clock of its turns.
const realNow = Date.now;
let ahead = 0;
vi.spyOn(Date, 'now').mockImplementation(() => realNow() + ahead);
afterEach(() => {
  ahead = 0;
});

const errand = scene({ overrides: { getOpeningHours: { cacheTtl: '10m' }, placeOrder: { confirm: 'none' } } });
const { say } = errand;
const bells = { product: 'bell', quantity: 2 };
const hours = (chat) => say(chat, 'When do you open?', calls('getOpeningHours'));
const isCached = async (chat) => (await hours(chat)).calls[0].cached;

async function warmed() {
  const chat = errand.chat();
  expect(await isCached(chat)).toBe(false);
  return chat;
}

it('reuses a result until its time is up, and says how old it is after a minute', async () => {
  const chat = await warmed();
  expect(await hours(chat)).toMatchObject({ calls: [{ cached: true }], text: expect.not.stringContaining('ago') });
  ahead = 6 * 60_000;
  expect((await hours(chat)).text).toContain('6 minutes ago');
  ahead = 11 * 60_000;
  expect(await isCached(chat)).toBe(false);
});

it('fetches afresh on "refresh", or when the model asks beside its call', async () => {
  const chat = await warmed();
  await chat.say('refresh');
  await say(chat, 'Check again', several(['refresh_results'], ['getOpeningHours']));
  expect(errand.sent('getOpeningHours')).toHaveLength(3);
});

it('keeps no failure', async () => {
  errand.shop.on('getOpeningHours', { status: 404 });
  expect(await isCached(await warmed())).toBe(false);
});

it.each([200, 400, 500])('is void after a write that got a %i', async (status) => {
  errand.shop.on('placeOrder', { status });
  const chat = await warmed();
  await say(chat, 'Buy 2 bells', calls('placeOrder', bells));
  expect([await isCached(chat), await isCached(chat)]).toEqual([false, true]);
});

it('keeps no read that ran beside a write', async () => {
  errand.shop.on('getOpeningHours', { wait: 300 });
  const chat = errand.chat();
  await say(chat, 'Hours, and 2 bells', several(['getOpeningHours'], ['placeOrder', bells]));
  expect(await isCached(chat)).toBe(false);
});

it('is void after a notice, which the model then knows of', async () => {
  const chat = await warmed();
  const notice = await errand.client.notify(chat.id, { text: 'We close early today.' });
  expect(notice).toMatchObject({ text: 'We close early today.', usage: { modelCalls: 0 } });
  expect(await isCached(chat)).toBe(false);
  expect(errand.prompt()).toContain('We close early today.');
});

it('does without a cache that fails', async () => {
  const chat = await warmed();
  vi.spyOn(errand.store.calls, 'cached').mockRejectedValueOnce(new Error('The disk is busy.'));
  expect((await hours(chat)).calls).toMatchObject([{ status: 'ok', cached: false }]);
});

it('forgets an idle task, and what a follow-up would inherit', async () => {
  const chat = errand.chat();
  await say(
    chat,
    'Quote, and my order',
    several(['quoteDelivery', { speed: 'express', day: '2031-03-05' }], ['getOrder']),
  );
  ahead = 31 * 60_000;
  expect((await say(chat, 'Standard then', calls('quoteDelivery', { speed: 'standard' }))).missing).toEqual(['day']);
  expect(await chat.state()).toMatchObject({ turnCount: 1, originalQuery: 'Standard then' });
});

it('has one switch, which also covers results that are stored already', async () => {
  const chat = await warmed();
  await errand.restartWorker({ cache: false });
  expect([await isCached(chat), await isCached(chat)]).toEqual([false, false]);
});
