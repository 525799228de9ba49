import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { serve } from '@hono/node-server';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { openTemporal } from '../../client/workflows.js';
import { createSite } from '../../examples/website/site.js';
import { startGateway } from '../../gateway/index.js';
import { workflowIdOf } from '../../protocol/names.js';
import { latch } from '../gateway/support.js';
import { calls, eventually, freePort, launch, ROOT, type Stage, says, stage } from '../support/index.js';
import { chatOn, executablePath, launchChromium } from './browser.js';

const skipped = !executablePath && !process.env.CI;
const note = skipped ? ' (skipped: no Chromium on PATH or in CHROMIUM)' : '';
const KEY = 'page-key-0123456789abcdef';
const PHONE = { viewport: { width: 320, height: 568 }, isMobile: true, hasTouch: true };

let errand: Stage;
let browser: Browser;
beforeAll(async () => {
  if (skipped) return;
  const overrides = {
    placeOrder: { template: 'Ordered.' },
    refundOrder: { confirm: 'approver', template: 'Refunded.' },
    closeAccount: { finish: { within: '1h' } },
  };
  const config = { model: { price: { input: 1000, output: 1000 } }, overrides };
  [browser, errand] = await Promise.all([launchChromium(), stage({ config })]);
});
beforeEach(() => {
  errand.model.reset();
  errand.shop.reset();
  errand.model.when('bell', calls('placeOrder', { product: 'bell', quantity: 2 }));
  errand.model.when('Refund', calls('refundOrder', { orderId: 'A-1001' }));
});
afterAll(() => Promise.all([browser?.close(), errand?.stop()]));

async function newContext(options = {}) {
  const context = await browser.newContext(options);
  const errors = [];
  context.setDefaultTimeout(25_000);
  context.on('weberror', (error) => errors.push(error.error()));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  return context;
}

async function tabAt(url, context) {
  const page = await context.newPage();
  await page.goto(url);
  return chatOn(page);
}

/** A gateway with a key, which can be stopped and started again at the same address. */
async function keyedGateway({ origins = [], ...options } = {}) {
  const config = { ...errand.config, gateway: { ...errand.config.gateway, origins } };
  const port = await freePort();
  const start = () => startGateway({ client: errand.client, config, port, env: { ERRAND_API_KEY: KEY }, ...options });
  let running = await start();
  onTestFinished(() => running.stop());
  return { url: running.url, stop: () => running.stop(), start: async () => (running = await start()) };
}

/** Has the model begin its answer to "story", and not end it. */
const tellEndlessly = () => errand.model.when('story', says(['**Once** upon a time. ', 'The end.'], { pace: 60_000 }));

describe.skipIf(skipped)(`the widget, on another origin${note}`, () => {
  /** A customer who has signed in to the example's site and opened the chat. */
  async function customer({ ttl, ...options } = {}) {
    const port = await freePort();
    const url = `http://localhost:${port}`;
    const gateway = await keyedGateway({ origins: [url] });
    const { fetch } = createSite({ gateway: gateway.url, apiKey: KEY, ttl });
    const site = serve({ fetch, port, hostname: '127.0.0.1', overrideGlobalObjects: false });
    await once(site, 'listening');
    onTestFinished(() => void site.close());

    const context = await newContext(options);
    await context.request.post(`${url}/sign-in`, { form: { name: randomUUID() }, headers: { origin: url } });
    const newTab = async () => {
      const tab = await tabAt(url, context);
      await tab.button('Open chat').click();
      return tab;
    };
    const { conversationId: id } = await (
      await context.request.post(`${url}/chat-session`, { headers: { origin: url } })
    ).json();
    const tab = await newTab();
    await tab.sees('What can I do', '.greeting');
    return { ...tab, id, context, gateway, newTab };
  }

  it('shows a confirmation once, as a card with no tool name, and takes it by keyboard', async () => {
    const { page, button, say, sees, texts, settled, violations } = await customer();
    await say('Buy 2 bells');
    await button('Confirm').waitFor();
    await page.reload();
    await button('Confirm').waitFor();
    const [thread] = await texts('.thread');
    expect(await texts('.card')).toEqual([expect.stringMatching(/bell.*2/s)]);
    expect([thread.match(/Quantity/gi).length, /placeOrder/.test(thread)]).toEqual([1, false]);
    expect(await violations()).toEqual([]);

    await page.locator('textarea').focus();
    for (const key of ['Shift+Tab', 'Shift+Tab', 'Enter']) await page.keyboard.press(key);
    await sees('Ordered.');
    await settled();
    expect([errand.shop.received('placeOrder').length, await button('Confirm').count()]).toEqual([1, 0]);
    await page.keyboard.press('Escape');
    expect(await page.locator('.launcher:focus').count()).toBe(1);
    expect(await violations()).toEqual([]);
  });

  it('never lets a "yes" that failed to leave approve a later confirmation', async () => {
    errand.model.when('lamp', calls('placeOrder', { product: 'lamp', quantity: 2 }));
    const { page, context, button, say, sees, settled } = await customer();
    await say('Buy 2 bells');
    await button('Confirm').waitFor();
    await context.setOffline(true);
    await say('yes');
    await sees('Not sent');
    await context.setOffline(false);
    await say('Wait, make it a lamp');
    await sees('lamp', '.card');
    await page.reload();
    await sees('lamp', '.card');
    await button('Try again').click();
    await page.locator('.unsent').waitFor({ state: 'detached' });
    await settled();
    expect(errand.shop.requests).toEqual([]);
  });

  it('recovers when something new is typed after the gateway was away', async () => {
    const { gateway, button, say, sees, texts, settled } = await customer();
    await gateway.stop();
    await say('Anyone there?');
    await sees('cannot be reached', '.problem');
    await gateway.start();
    await say('Buy 2 bells');
    await button('Confirm').waitFor();
    await settled();
    expect([await button('Confirm').isEnabled(), await texts('.problem p')]).toEqual([true, []]);
    await button('Try again').click();
    await sees('How can I help?');
  });

  it('waits out an overload and sends the message once, unless the user stops it', async () => {
    const { id, page, button, say, sees, settled } = await customer();
    const overloadOnce = (retryAfter) =>
      page.route(
        '**/messages',
        (route) =>
          route.fulfill({
            status: 429,
            json: { type: 'urn:errand:problem:overloaded' },
            headers: {
              'retry-after': retryAfter,
              'access-control-allow-origin': '*',
              'access-control-expose-headers': 'retry-after',
            },
          }),
        { times: 1 },
      );
    await overloadOnce('1');
    await say('Hello');
    await sees('How can I help?');
    await settled();
    await overloadOnce('600');
    await say('Anyone there?');
    await sees('Many people are writing', '.problem');
    await button('Stop').click();
    await sees('Not sent');
    expect(await errand.client.turns(id)).toBe(1);
  });

  it('stops only the running turn, and keeps its text so far', async () => {
    tellEndlessly();
    const { id, page, button, say, sees, settled } = await customer();
    await say('Refund A-1001');
    await sees('Waiting for approval', '.note');
    await say('A story');
    await sees('Once', '.answer strong');
    await button('Stop').click();
    await settled();
    await sees('Once upon a time.');
    await page.reload();
    await sees('Once upon a time.');
    const [{ callId }] = (await errand.client.state(id)).pending;
    await errand.client.decide(id, { callId, decision: 'approve', by: 'boss' });
    await sees('Refunded.');
    await page.locator('.note').waitFor({ state: 'detached' });
  });

  it('says that a job runs, through a reload and a Stop, and shows its end beside an open card', async () => {
    tellEndlessly();
    errand.model.when('Close', calls('closeAccount'));
    errand.shop.on('closeAccount', { status: 202, body: '' });
    const { id, page, button, say, sees, texts, settled } = await customer();
    await say('Close my account');
    await button('Confirm').click();
    await sees('In progress', '.note');
    await settled();
    await page.reload();
    await sees('In progress', '.note');
    await say('A story');
    await sees('Once');
    await button('Stop').click();
    await settled();
    await say('Buy 2 bells');
    await button('Confirm').waitFor();
    const { callId } = (await errand.client.state(id)).pending.find(({ waitingFor }) => waitingFor === 'job');
    errand.model.next(says('Your account is closed.'));
    await errand.client.result(id, { callId, result: { closed: true } });
    await page.locator('.note').waitFor({ state: 'detached' });
    await sees('Your account is closed.');
    await button('Confirm').click();
    await sees('Ordered.');
    expect((await texts('.thread')).join()).not.toMatch(/closeAccount|placeOrder/);
    expect(errand.shop.requests).toHaveLength(2);
  });

  it('can still stop with seven tabs open and six messages unanswered', async () => {
    tellEndlessly();
    const first = await customer();
    let last = first;
    for (let n = 0; n < 6; n++) last = await first.newTab();
    await last.say('A story');
    await last.sees('Once');
    for (let n = 0; n < 5; n++) await last.say(`Hello ${n}`);
    await first.sees('Once');
    await first.button('Stop').click();
    await eventually(async () => (await last.texts('.answer')).filter((text) => /How can/.test(text)).length === 5);
    await first.sees('Hello 4');
  });

  it('shows what the user wrote, with its files, in another tab and after a reload in a first turn', async () => {
    const held = latch();
    errand.model.when('total', says('It is 41.', { wait: held.opened }));
    const { page, button, attach, say, sees, texts, newTab } = await customer();
    await attach({ 'bill.txt': 'Total: 41', 'diary.txt': 'Dear diary' });
    await button('Remove diary.txt').click();
    await say('What is the total?');
    await eventually(() => errand.model.requests.length > 0);
    await page.reload();
    const other = await newTab();
    for (const tab of [{ sees }, other]) await tab.sees(/What is the total\?bill\.txt.*Working/);
    held.open();
    await sees('It is 41.');
    await page.reload();
    await sees('bill.txt');
    expect([await texts('.said bdi'), await texts('.answer')]).toEqual([['What is the total?'], ['It is 41.']]);
    expect(JSON.stringify(errand.model.requests)).toMatch(/^(?!.*Dear diary).*Total: 41/);
  });

  it('takes a double click on Confirm as one, and shows no error', async () => {
    const { button, say, sees, texts, settled } = await customer();
    await say('Buy 2 bells');
    await button('Confirm').evaluate((confirm) => [confirm.click(), confirm.click()]);
    await sees('Ordered.');
    await say('And 2 bells more');
    await button('Confirm').dblclick();
    await eventually(() => errand.shop.requests.length === 2);
    await settled();
    expect([errand.shop.requests.length, await texts('.problem p')]).toEqual([2, []]);
  });

  it('fits 320 px during a turn, and gives limits in words that a person uses', async () => {
    errand.model.when(
      'wide',
      says([`${'w'.repeat(300)}\n\n\`\`\`\n${'x'.repeat(300)}\n\`\`\``, '.'], { pace: 60_000 }),
    );
    const { page, box, button, attach, say, sees, violations } = await customer(PHONE);
    await attach({ 'big.txt': 'x'.repeat(11e6) });
    await sees(/big\.txt.*10 MB/, '.warning');
    await say('x'.repeat(70_000));
    await sees('The message is too long.', '.problem');
    expect(await box.inputValue()).toHaveLength(70_000);
    await say('Something wide');
    await sees('xxx', '.answer pre');
    expect((await box.boundingBox()).width).toBeGreaterThan(170);
    expect(await page.locator('.scroller').evaluate((element) => element.scrollWidth)).toBe(320);
    expect(await violations()).toEqual([]);
    await button('Stop').tap();
  });

  it('renews its session, and shows nothing once the user has signed out', async () => {
    const { id, page, context, say, sees, texts } = await customer({ ttl: '2s' });
    await page.waitForResponse(/chat-session/);
    await say('Hello');
    await eventually(() => errand.client.turns(id));
    await errand.client.notify(id, { text: 'Your parcel has left.', author: 'Maria' });
    await sees(/MariaYour parcel has left/);
    await context.clearCookies();
    await sees('Sign in', '.problem');
    expect(await texts('.turn')).toEqual([]);
  });

  it("is labelled in the conversation's language, and keeps the site's styles and shortcuts out", async () => {
    const { page, button, say } = await customer();
    await page.addStyleTag({ content: '* { color: red !important; letter-spacing: 9px; font-size: 40px }' });
    await page.evaluate(() => addEventListener('keydown', (event) => event.preventDefault()));
    await say('Tere! Ma tahaksin osta 2 bell toodet, kas see on võimalik?');
    const style = await button('Kinnita').evaluate((confirm) => {
      const { letterSpacing, fontSize, backgroundColor } = getComputedStyle(confirm);
      return [letterSpacing, fontSize, backgroundColor];
    });
    expect(style).toEqual(['normal', '14px', 'rgb(168, 67, 26)']);
    await page.keyboard.type('jah');
    expect(await page.getByLabel('Sõnum').inputValue()).toBe('jah');
  });

  it('is not left waiting by a terminated run, or with a person in charge', async () => {
    errand.model.next(says(['Once. ', 'Twice.'], { pace: 3000 }));
    const { id, say, sees, settled } = await customer();
    await say('A story');
    await sees('Once.');
    const temporal = await openTemporal(errand.temporal);
    onTestFinished(() => temporal.connection.close());
    await temporal.getHandle(workflowIdOf(id)).terminate();
    await sees('Twice.');
    await errand.client.handover(id, { to: 'human' });
    for (const text of ['Hello?', 'Anyone?']) await say(text);
    await sees('A person will answer you', '.note');
    await settled();
  });

  it('keeps markup as text, and loads no image', async () => {
    const markup = '<img src=/x onerror=alert(1)><b>bold</b>';
    const image = `![logo](${errand.shop.url}/logo.png)`;
    errand.model.when(
      'bold',
      says(`${markup} R&amp;D\n\n${image} [run](javascript:alert(1))\n\n<script>alert(1)</script>`),
    );
    const { page, say, sees, texts } = await customer();
    await say(markup);
    await sees('<script>');
    expect(await page.locator('.thread :is(img, b, script)').count()).toBe(0);
    for (const part of ['.said', '.answer']) expect(await page.textContent(part)).toContain(markup);
    await sees('R&D');
    expect([await texts('.answer a'), errand.shop.requests]).toEqual([['logo'], []]);
  });

  it('is under 40 KB, and is sent compressed', async () => {
    const response = await errand.request('/widget.js');
    expect(response.headers.get('content-encoding')).toBe('gzip');
    expect(gzipSync(await response.text()).length).toBeLessThan(40_000);
  });

  it('books a visit on examples/website, as it is started', async () => {
    const env = { ...errand.env, TEMPORAL_TASK_QUEUE: randomUUID() };
    const script = join(ROOT, 'examples/website/start.js');
    const example = launch(['--data', 'website'], { cwd: errand.dir, env, script });
    onTestFinished(() => example.kill());
    const [, url] = await example.printed(/website at (\S+)[\s\S]*Chat and API/);
    const { page, button, say, sees } = await tabAt(url, await newContext());
    await button('Open chat').click();
    await sees('Sign in', '.problem');
    await page.getByLabel('Any name').fill('Ann');
    await button('Sign in').click();
    await sees('What can I do', '.greeting');
    await say('Book a wash for tomorrow');
    await button('10:30').click();
    await button('Confirm').click();
    await sees('Your ticket is');
  });
});

describe.skipIf(skipped)(`the developer's page${note}`, () => {
  const open = async (url = errand.url, options = {}) => tabAt(url, await newContext(options));

  it('shows a task being filled, its exact arguments, the call and its cost', async () => {
    errand.model.when('Buy', calls('placeOrder', { product: '*horn*\u202e' }), says('How many?'));
    errand.model.when('2', calls('placeOrder', { product: '*horn*\u202e', quantity: 2 }));
    const { button, say, sees, violations } = await open();
    await say('Buy a horn');
    await sees(/placeOrder.*\*horn\*\\u\{202e\}.*quantity.*missing/, '#panel .task');
    await say('2');
    await sees('*horn*\\u202e', '.card');
    await button('Decline').click();
    await sees(/placeOrder.*denied/, '#panel .call');
    await sees(/Cost\$0\.\d*[1-9]/, '#panel');
    expect([errand.shop.requests, await violations()]).toEqual([[], []]);
  });

  it('opens reasoning while it streams, and shows it once after a retry', async () => {
    const fields = { reasoning_content: 'Pondering.' };
    const words = Array.from({ length: 2000 }, (_, n) => `word${n} `);
    errand.model.next(says('Once', { fields, cut: true, pace: 200 }), says(words, { fields, pace: 30 }));
    const { page, button, say, sees, texts } = await open();
    await say('Think');
    await sees('word1');
    await page.locator('.reasoning summary').click({ delay: 200 });
    expect(await texts('.reasoning[open] p')).toEqual(['Pondering.']);
    await button('Stop').click();
  });

  it('offers choices as buttons, starts a new chat, and goes back to the old one', async () => {
    errand.model.when('Quote', calls('quoteDelivery', { day: '2031-05-06' }));
    const { page, button, say, sees, texts } = await open();
    await say('Quote a delivery on 2031-05-06');
    await button(/express/i).click();
    await sees('quoteDelivery', '.call.ok');
    await button('New chat').click();
    await sees('What can I do', '.greeting');
    expect(await texts('.turn')).toEqual([]);
    await page.goBack();
    await sees('Quote a delivery');
  });

  it('asks for the key until it is right, and links to Temporal', async () => {
    const { url } = await keyedGateway({ temporalUi: 'http://127.0.0.1:8233' });
    const { page, button, say, sees } = await open(`${url}/#conversation=${randomUUID()}`);
    await page.getByLabel('API key').fill('wrong');
    await button('Continue').click();
    await page.getByText('That key was refused.').waitFor();
    await page.getByLabel('API key').fill(KEY);
    await button('Continue').click();
    await say('Hello');
    await sees('How can I help?');
    expect(await page.getByRole('link', { name: 'Open in Temporal' }).getAttribute('href')).toBe(
      `http://127.0.0.1:8233/namespaces/default/workflows/conversation%3A${page.url().slice(-36)}`,
    );
  });

  it("gives a refused message's text back, with the reason in the panel, which a phone has behind a button", async () => {
    const chat = errand.chat({ userId: 'mari' });
    await chat.say('Hello');
    const { box, button, say, sees } = await open(`${errand.url}/#conversation=${chat.id}`, PHONE);
    await say('Mine now');
    await sees('could not be sent', '.problem');
    expect(await box.inputValue()).toBe('Mine now');
    await button('State').tap();
    await sees('belongs to another user', '#panel');
  });
});
