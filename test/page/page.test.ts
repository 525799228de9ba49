import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { startGateway } from '../../gateway/index.js';
import { calls, type Stage, says, stage } from '../support/index.js';
import { executablePath, launchChromium } from './browser.js';

const skipped = !executablePath && !process.env.CI;
const title = skipped ? 'the chat page (skipped: no Chromium on PATH or in CHROMIUM)' : 'the chat page';

describe.skipIf(skipped)(title, () => {
  let errand: Stage;
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
    const overrides = { refundOrder: { confirm: 'approver' } };
    errand = await stage({ config: { model: { price: { input: 1000, output: 1000 } }, overrides } });
  });
  beforeEach(() => {
    errand.model.reset();
    errand.shop.reset();
  });
  afterAll(() => Promise.all([browser?.close(), errand?.stop()]));

  async function open(url = errand.url, options = {}) {
    const page = await browser.newPage(options);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    const button = (name) => page.getByRole('button', { name, exact: true });
    return {
      page,
      button,
      id: new URLSearchParams(new URL(page.url()).hash.slice(1)).get('conversation'),
      sees: (text, where = '#thread') => page.locator(where).filter({ hasText: text }).first().waitFor(),
      settled: () => page.locator('#thread:has(li):not(:has(.dots))').waitFor(),
      async say(text) {
        await page.getByLabel('Message').fill(text);
        await page.getByLabel('Message').press('Enter');
      },
    };
  }

  async function anotherGateway(options) {
    const gateway = await startGateway({ client: errand.client, config: errand.config, port: 0, env: {}, ...options });
    onTestFinished(gateway.stop);
    return gateway;
  }

  /** Has the model begin its answer to "story", and go on only slowly. */
  const tellSlowly = (pace) => errand.model.when('story', says(['**Once** upon a time. ', 'The end.'], { pace }));

  it('streams Markdown, and stops when told to', async () => {
    tellSlowly(20_000);
    const { button, say, sees, settled, page } = await open();
    await say('A story');
    await sees('Once', '.answer strong');
    await button('Stop').click();
    await settled();
    expect(await page.locator('.answer.cancelled').count()).toBeGreaterThan(0);
  });

  it('sends the files that were attached, and not one that was removed or too large', async () => {
    const { page, button, say, sees, settled } = await open();
    const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
    const warned = page.waitForEvent('dialog').then((dialog) => dialog.dismiss().then(() => dialog.message()));
    const files = [file('bill.txt', 'Total: 41'), file('diary.txt', 'Dear diary'), file('big.txt', 'x'.repeat(11e6))];
    await page.locator('#picker').setInputFiles(files);
    expect(await warned).toContain('big.txt is over 10 MiB');
    await button('Remove diary.txt').click();
    await say('What is the total?');
    await sees('Attached: bill.txt');
    await settled();
    const shown = JSON.stringify(errand.model.requests);
    expect(shown).toContain('Total: 41');
    expect(shown).not.toContain('Dear diary');
  });

  it('resumes after a reload in the middle of a turn, with nothing said twice', async () => {
    tellSlowly(700);
    const { page, say, sees, settled } = await open();
    await say('Hello');
    await settled();
    await say('A story');
    await sees('Once');
    await page.reload();
    await sees('The end.');
    await settled();
    expect(await page.locator('.said bdi').allInnerTexts()).toEqual(['Hello', 'A story']);
    expect(await page.locator('.answer').allInnerTexts()).toEqual(['How can I help?', 'Once upon a time. The end.']);
    expect(errand.model.requests).toHaveLength(2);
  });

  it('shows a task being filled, and sends a write only once it is confirmed by keyboard', async () => {
    errand.model.when('Buy', calls('placeOrder', { product: '*bell*\u202e' }));
    const { page, button, say, sees, settled } = await open();
    await say('Buy a bell');
    await sees(/placeOrder.*product.*quantity.*missing/, '#panel .task');
    await say('2');
    await button('Confirm').waitFor();
    await page.reload();
    await button('Confirm').waitFor();
    expect(await page.locator('.card dd').allInnerTexts()).toEqual(['*bell*\\u{202e}', '2']);
    expect(errand.shop.requests).toEqual([]);

    for (const key of ['Shift+Tab', 'Shift+Tab', 'Enter']) await page.keyboard.press(key);
    await sees(/placeOrder.*done/, '#panel .call');
    await settled();
    expect(errand.shop.received('placeOrder')).toHaveLength(1);
    expect(await page.locator('.card').count()).toBe(0);
    await sees(/Cost\$0\.\d*[1-9]/, '#panel');
  });

  it('starts a new chat, and goes back to the old one', async () => {
    const { page, button, say, sees, settled } = await open();
    await say('Hello');
    await settled();
    await button('New chat').click();
    await page.locator('#welcome').waitFor();
    expect(await page.locator('.turn').count()).toBe(0);
    await page.goBack();
    await sees('How can I help?');
  });

  it('sends nothing when the user declines', async () => {
    errand.model.when('Close', calls('closeAccount'));
    const { button, say, sees } = await open();
    await say('Close my account');
    await button('Decline').click();
    await sees(/closeAccount.*denied/, '#panel .call');
    expect(errand.shop.requests).toEqual([]);
  });

  it('offers choices as buttons', async () => {
    errand.model.when('Quote', calls('quoteDelivery', { day: '2031-05-06' }));
    const { button, say, sees } = await open();
    await say('Quote a delivery on 2031-05-06');
    await button(/express/i).click();
    await sees('quoteDelivery', '.call.ok');
    expect(errand.shop.received('quoteDelivery')).toMatchObject([{ args: { speed: 'express' } }]);
  });

  it("waits for an approver with no button, and shows the approval's outcome", async () => {
    errand.model.when('Refund', calls('refundOrder', { orderId: 'A-1001' }));
    const { page, id, say, sees } = await open();
    await say('Refund A-1001');
    await sees('Waiting for an approver', '.card');
    expect(await page.locator('.card button').count()).toBe(0);
    const [{ callId }] = (await errand.client.state(id)).pending;
    await errand.client.decide(id, { callId, decision: 'approve', by: 'boss' });
    await sees('refundOrder', '.call.ok');
  });

  it('keeps markup as text, and loads no image', async () => {
    const markup = '<img src=/x onerror=alert(1)><b>bold</b>';
    const image = `![logo](${errand.shop.url}/logo.png)`;
    const answer = says(`${markup}\n\n${image} [run](javascript:alert(1))\n\n<script>alert(1)</script>`);
    errand.model.when('bold', calls('searchProducts', { query: markup }), answer);
    const { page, say, settled } = await open();
    await say(markup);
    await settled();
    expect(await page.locator('main :is(img, b, script), #panel :is(img, b)').count()).toBe(0);
    for (const part of ['.said', '.answer', '#thread dd']) expect(await page.textContent(part)).toContain(markup);
    expect(await page.locator('.answer a[href]').allInnerTexts()).toEqual(['logo']);
    expect(errand.shop.requests.map(({ operation }) => operation)).toEqual(['searchProducts']);
  });

  it('asks for the key until it is right, and links to Temporal', async () => {
    const env = { ERRAND_API_KEY: 'page-key-0123456789abcdef' };
    const { url } = await anotherGateway({ env, temporalUi: 'http://127.0.0.1:8233' });
    const { page, id, button, say, sees } = await open(url);
    await page.getByLabel('API key').fill('wrong');
    await button('Continue').click();
    await page.getByText('That key was refused.').waitFor();
    await page.getByLabel('API key').fill(env.ERRAND_API_KEY);
    await button('Continue').click();
    await say('Hello');
    await sees('How can I help?');
    expect(await page.getByRole('link', { name: 'Open in Temporal' }).getAttribute('href')).toBe(
      `http://127.0.0.1:8233/namespaces/default/workflows/conversation%3A${id}`,
    );
  });

  it('loses no message while the gateway is away', async () => {
    const first = await anotherGateway();
    const { page, id, button, say, sees } = await open(first.url);
    await page.locator('#welcome').waitFor();
    await first.stop();
    await say('Anyone there?');
    await button('Try again').waitFor();
    await anotherGateway({ port: Number(new URL(first.url).port) });
    await button('Try again').click();
    await sees('How can I help?');
    await errand.client.notify(id, { text: 'Your parcel has left.' });
    await sees('Your parcel has left.');
    expect(errand.model.requests).toHaveLength(1);
  });

  it('says why a message was refused, and gives its text back', async () => {
    const chat = errand.chat({ userId: 'mari' });
    await chat.say('Hello');
    const { page, say, sees } = await open(`${errand.url}/#conversation=${chat.id}`);
    await say('Mine now');
    await sees('belongs to another user', '#problem');
    expect(await page.getByLabel('Message').inputValue()).toBe('Mine now');
  });

  it('fits a phone, with the panel behind a button', async () => {
    errand.model.when('wide', says(`${'w'.repeat(300)}\n\n\`\`\`\n${'x'.repeat(300)}\n\`\`\``));
    const phone = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };
    const { page, button, say, settled } = await open(errand.url, phone);
    await say('Something wide');
    await settled();
    expect(await page.locator('#scroller').evaluate((element) => element.scrollWidth)).toBe(360);
    expect(await page.locator('#panel').isVisible()).toBe(false);
    await button('State').tap();
    expect(await page.getByText('Turn count').isVisible()).toBe(true);
  });
});
