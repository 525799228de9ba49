import { afterAll, beforeAll, expect, it } from 'vitest';
import { calls, type Stage, says, stage } from '../support/index.js';

let errand: Stage;
beforeAll(async () => {
  errand = await stage();
});
afterAll(() => errand.stop());

const chat = (input, ...args) => errand.start(['chat', ...args], { input }).ended;

it('shows the choices, and takes one by its number', async () => {
  errand.model.when('Buy', calls('placeOrder', { product: 'bell', quantity: 2 }));
  const { stdout, code } = await chat('Buy 2 of the bell\n/1\n');
  expect(stdout).toMatch(/\/1 Yes\n {2}\/2 No\nyou> \/1\nerrand> Found: .*D-4004/);
  expect([code, errand.shop.received('placeOrder').length]).toEqual([0, 1]);
});

it('cancels what is open, and shows that reply once', async () => {
  errand.model.when('Track', calls('getOrder'));
  const { stdout } = await chat('Track my order\n/cancel\n', 'cancelling');
  expect(stdout.match(/errand> /g)).toHaveLength(2);
  expect((await errand.client.state('cancelling'))?.tasks).toEqual([]);
});

it('lets no reply drive the terminal', async () => {
  errand.model.when('Trick', says(['one\x1b', '[2J\x9b31m\x07\u202e', '\rtwo']));
  const { stdout } = await chat('Trick me\n');
  expect(stdout).toMatch(/one.*two/);
  expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
});

it("continues a conversation by its id, and stops at someone else's", async () => {
  const { id, say, transcript } = errand.chat({ userId: 'ada' });
  await say('Hello');
  await chat('Again\n', id, '--user', 'ada');
  expect(await chat('Me too\nAnd more\n', id)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/another user/),
  });
  expect((await transcript()).filter(({ role }) => role === 'user')).toMatchObject([
    { text: 'Hello' },
    { text: 'Again' },
  ]);
});
