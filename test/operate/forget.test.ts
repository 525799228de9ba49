import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { hold } from '../lifetime/support.js';
import { filesHold } from '../store/stores.js';
import { requester } from '../support/chat.js';
import { calls, eventually, type Stage, says, setting, stage } from '../support/index.js';

let errand: Stage;
beforeAll(async () => {
  errand = await stage();
});
afterAll(() => errand.stop());

it("reaches a user's conversation in its first turn", async () => {
  const { wait, release } = hold();
  errand.model.when('Quixotrel', says('Noted.', { wait }));
  const chat = errand.chat({ userId: 'leaver' });
  const turn = chat.say('My diagnosis is Quixotrel').catch((error) => error);
  await eventually(() => JSON.stringify(errand.model.requests).includes('Quixotrel'));
  expect((await errand.run('forget', '--user', 'leaver', '--yes')).stdout).toContain('1 conversation ');
  release();
  expect(await turn).toMatchObject({ code: 'not_found' });
  await errand.restartWorker();
  expect(filesHold(errand.dataDir, 'Quixotrel')).toBe(false);
});

it("reaches a user's message that no worker has seen", async () => {
  const { run, dataDir, env, stop, owned } = await setting();
  onTestFinished(stop);
  const { connect, temporalSettings } = await import('../../client/index.js');
  const client = await connect({ dataDir, temporal: temporalSettings(env) });
  owned({ stop: () => client.close() });
  for (const userId of ['leaver', 'stayer'])
    await client.post(`${env.TEMPORAL_TASK_QUEUE}-${userId}`, { text: 'Hello', userId });
  const forgot = await eventually(async () => (await run('forget', '--user', 'leaver', '--yes')).stdout);
  expect(forgot).toContain('1 conversation ');
});

it('fails for a user that it does not know', async () => {
  const { code, stderr } = await errand.run('forget', '--user', 'nobody', '--yes');
  expect([code, stderr]).toEqual([1, expect.stringContaining('no conversation and no memory of user "nobody"')]);
});

it('names an unknown write whose record it erases', async () => {
  errand.shop.on('placeOrder', { status: 500 });
  errand.model.when('bell', calls('placeOrder', { product: 'bell', quantity: 1 }));
  const chat = errand.chat();
  const [{ callId }] = (await chat.approve(await chat.say('Buy 1 bell'))).calls;
  expect(await errand.run('forget', chat.id, '--yes')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(callId),
  });
});

it("leaves another deployment's workflow alone, and says so", async () => {
  const chat = errand.chat();
  await chat.say('Hello');
  const other = await stage();
  onTestFinished(other.stop);
  const sameQueue = { TEMPORAL_TASK_QUEUE: errand.temporal.taskQueue };
  for (const env of [{}, sameQueue]) {
    const { code, stderr } = await other.start(['forget', chat.id, '--yes'], { env }).ended;
    expect([code, stderr]).toEqual([1, expect.stringContaining('another deployment')]);
  }
  await expect(other.client.send(chat.id, 'Hello')).rejects.toMatchObject({ code: 'other_deployment' });
});

it("clears the database of dev's own Temporal, whether it runs or not", async () => {
  const { start, run, dataDir, stop } = await setting({ env: { TEMPORAL_ADDRESS: undefined } });
  onTestFinished(stop);
  const dev = start(['dev', '--port', '0']);
  const [, url] = await dev.printed(/Chat and API +(\S+)/);
  const say = async (id: string, text: string) =>
    (await requester(url)(`/v1/conversations/${id}/messages`, { text })).status;
  await Promise.all([say('first', 'Marigold'), say('second', 'Quixotrel')]);
  const held = () => ['Marigold', 'Quixotrel'].filter((text) => filesHold(dataDir, text));

  expect(await run('forget', 'first', '--yes')).toMatchObject({ code: 0, stderr: '' });
  expect(held()).toEqual(['Quixotrel']);
  expect(await say('third', 'Hello')).toBe(200);
  await dev.kill('SIGINT');
  expect(await run('forget', 'second', '--yes')).toMatchObject({ code: 0, stderr: '' });
  expect(held()).toEqual([]);
}, 120_000);
