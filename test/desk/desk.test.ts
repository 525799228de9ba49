// The desk in Chromium.
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { hold } from '../lifetime/support.js';
import { chatOn, executablePath, launchChromium } from '../page/browser.js';
import { calls, fails, type Stage, stage } from '../support/index.js';

const env = { ERRAND_API_KEY: 'api-key-1', ERRAND_OPERATOR_KEY: 'operator-key-2' };

describe.skipIf(!executablePath && !process.env.CI)('the desk', () => {
  let errand: Stage;
  let browser: Browser;
  beforeAll(async () => {
    const config = {
      handover: {},
      overrides: { placeOrder: { confirm: 'approver', template: 'Ordered.' } },
      policy: [{ tools: ['placeOrder'], require: [{ that: 'args.quantity != 13' }] }],
      assistants: { north: {} },
    };
    [browser, errand] = await Promise.all([launchChromium(), stage({ env, config })]);
  });
  afterAll(() => Promise.all([browser?.close(), errand?.stop()]));
  beforeEach(() => {
    errand.model.reset();
    errand.shop.reset();
    errand.model.when('Buy', calls('placeOrder', { product: 'bell', quantity: 20 }));
    errand.model.when('person', calls('hand_over', { summary: '<b>Late</b> bell' }));
    errand.model.when('Break', fails(400));
  });

  async function deskOf(name, hash = '', options = {}) {
    const page = await browser.newPage(options);
    const errors = [];
    page.setDefaultTimeout(25_000);
    page.on('pageerror', (error) => errors.push(error));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    const desk = chatOn(page);
    const click = (label) => desk.button(label).click();
    await page.goto(`${errand.url}/desk${hash}`);
    await page.getByLabel('Your name').fill(name);
    await page.getByLabel('Operator key').fill(env.ERRAND_OPERATOR_KEY);
    await click('Sign in');
    return { ...desk, click, told: (text) => desk.sees(text, '[role=status]') };
  }

  /** Until it next acts, the desk shows what it does now, as between two refreshes. */
  async function freeze({ page }) {
    await page.clock.install();
    await page.waitForResponse(/attention=true/);
    await page.clock.pauseAt(Date.now() + 60_000);
  }

  it('queues an approval as it comes, sends it as edited, and tells the slower of two who was quicker', async () => {
    const maria = await deskOf('Maria');
    await maria.sees('Nothing needs a person', '.queue');
    const chat = errand.chat({ userId: 'ann' });
    await chat.say('Buy 20 bells');
    const tom = await deskOf('Tom', `#conversation=${chat.id}`);
    await tom.button('Approve').waitFor();
    await freeze(tom);

    await maria.page.getByRole('link', { name: /ann/ }).click();
    await maria.click('Edit');
    await maria.page.getByLabel('quantity').fill('2');
    expect(await maria.violations()).toEqual([]);
    await maria.click('Approve as edited');
    await maria.told('Approved. placeOrder: done.');
    await tom.click('Approve');
    await tom.told('Maria has dealt with this already');
    expect(errand.shop.requests).toMatchObject([{ args: { product: 'bell', quantity: 2 } }]);
    await maria.sees('Ordered.');
    await maria.sees('Nothing needs a person', '.queue');
  });

  it('settles an unknown write and denies a request, found by user, and charts them', async () => {
    const chat = errand.chat({ userId: 'bob' });
    errand.shop.on('placeOrder', { hangUp: true });
    await chat.approve(await chat.say('Buy 20 bells'), { by: 'Tom' });
    const desk = await deskOf('Maria');
    await desk.page.getByRole('searchbox').fill('bob');
    await desk.click('Search');
    await desk.page.getByRole('link', { name: /bob/ }).click();
    await desk.click('It did not');
    await desk.told('Settled.');
    await chat.say('Buy 20 bells after all');
    await desk.click('Deny');
    await desk.page.getByLabel('Note').fill('Too many');
    await desk.click('Deny the request');
    await desk.told('Denied.');
    expect((await errand.client.staff.calls({ conversationId: chat.id })).calls).toMatchObject([
      { status: 'denied', by: 'Maria', staffNote: 'Too many' },
      { status: 'failed', by: 'Tom', settledBy: 'Maria' },
    ]);
    await desk.page.getByRole('link', { name: 'Stats' }).click();
    await desk.sees('placeOrder', '.chart');
    expect(await desk.violations()).toEqual([]);
  });

  it('takes over, replies and hands back on a phone, and shows what others wrote as text', async () => {
    const chat = errand.chat({ userId: '<i>eve</i>' });
    await chat.say('A person, please');
    const desk = await deskOf('Maria', `#conversation=${chat.id}`, { viewport: { width: 320, height: 568 } });
    await desk.sees('<b>Late</b> bell', '.job');
    await desk.click('Take over');
    await desk.sees('With Maria', '.head');
    await desk.page.getByLabel('Reply to the user').fill('It comes today.');
    await desk.click('Send');
    await desk.sees('It comes today.');
    expect((await chat.transcript()).at(-1)).toMatchObject({ text: 'It comes today.', author: 'Maria' });
    expect(await desk.violations()).toEqual([]);
    expect(await desk.page.evaluate('document.documentElement.scrollWidth')).toBe(320);
    await desk.click('Hand back');
    await desk.told('The assistant has it again.');
    expect((await chat.state()).phase).toBe('idle');

    await chat.say('Break');
    await desk.click('Mark as seen');
    await desk.told('Marked as seen.');
    expect((await errand.client.staff.conversations({ id: chat.id })).conversations).toMatchObject([{ reasons: [] }]);
  });

  it('says when an edit is invalid, or a rule refuses what was approved', async () => {
    const chat = errand.chat({ assistant: 'north' });
    await chat.say('Buy 20 bells');
    const desk = await deskOf('Maria', `#conversation=${chat.id}`);
    await desk.sees('north', '.head');
    await desk.click('Edit');
    await desk.page.getByLabel('quantity').fill('-1');
    await desk.click('Approve as edited');
    await desk.told('not valid (quantity)');
    await desk.page.getByLabel('quantity').fill('13');
    await desk.click('Approve as edited');
    await desk.told('refused it in spite of your approval');
    expect(errand.shop.requests).toEqual([]);
  });

  it('gives a conversation to one of two who take it over at once, and tells the other', async () => {
    const chat = errand.chat();
    await chat.say('A person, please');
    const hash = `#conversation=${chat.id}`;
    const [maria, tom] = [await deskOf('Maria', hash), await deskOf('Tom', hash)];
    const [asked, answered] = [hold(), hold()];
    await tom.page.route('**/handover', async (route) => {
      asked.release();
      await answered.wait;
      await route.continue();
    });
    await tom.click('Take over');
    await asked.wait;
    await maria.click('Take over');
    await maria.told('You have taken over');
    answered.release();
    await tom.told('Maria has just taken this conversation over');
    await tom.click('Take over from Maria');
    await tom.told('You have taken over');
  });

  it('neither hands back what a colleague has just taken over, nor revives what was just erased', async () => {
    const chat = errand.chat();
    await chat.say('A person, please');
    const desk = await deskOf('Maria', `#conversation=${chat.id}`);
    await desk.button('Hand back').waitFor();
    await freeze(desk);
    await errand.client.handover(chat.id, { to: 'human', by: 'Tom' });
    await desk.click('Hand back');
    await desk.told('Tom has just taken this conversation over');
    await desk.sees('With Tom', '.head');
    expect((await chat.state()).phase).toBe('human');

    await errand.run('forget', chat.id, '--yes');
    await desk.click('Take over from Tom');
    await desk.sees('There is no such conversation', '.conversation');
    expect((await errand.client.staff.conversations({ id: chat.id })).conversations).toEqual([]);
  });
});
