// What staff do by mistake must cost the user nothing.
import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { connect, temporalSettings } from '../../client/index.js';
import { succeed, waitingRefund } from '../operate/support.js';
import { calls, type Stage, says, stage } from '../support/index.js';

const newKey = () => randomBytes(32).toString('base64');
const KEY = newKey();
const env = { ERRAND_API_KEY: 'api-key-0123456789abcdef', ERRAND_OPERATOR_KEY: 'operator-key-0123456789ab' };
const operator = { authorization: `Bearer ${env.ERRAND_OPERATOR_KEY}` };

let errand: Stage;
/** Runs while an approval is being admitted, after its check for a pause. */
let onReason: (() => Promise<void>) | undefined;

beforeAll(async () => {
  errand = await stage({
    env: { ...env, ERRAND_ENCRYPTION_KEY: KEY },
    config: {
      overrides: { refundOrder: { confirm: 'approver' } },
      gateway: { codecOrigins: ['http://127.0.0.1:8233'] },
      guardrails: { input: [{ check: async () => void (await onReason?.()) }] },
    },
  });
  errand.model.when('bell', calls('placeOrder', { product: 'bell', quantity: 1 }), says('Ordered.'));
});
afterAll(() => errand.stop());

it('sends nothing with a key that the workers lack, or with none, and takes one that begins with theirs', async () => {
  async function sayWith(key: string, conversationId: string) {
    const temporal = temporalSettings({ ...errand.env, ERRAND_ENCRYPTION_KEY: key });
    const client = await connect({ store: errand.store, temporal });
    onTestFinished(client.close);
    return client.send(conversationId, 'A bell, please');
  }
  const chat = errand.chat();
  await chat.say('A bell');
  await expect(sayWith(newKey(), chat.id)).rejects.toThrow(/which the workers lack.*Nothing was sent/);
  await expect(sayWith(`${newKey()},${KEY}`, chat.id)).rejects.toThrow(/which the workers lack/);
  await expect(sayWith('', chat.id)).rejects.toThrow(/is not set here/);
  expect((await sayWith(`${KEY},${newKey()}`, chat.id)).kind).toBe('confirmation');
  expect(await errand.client.turns(chat.id)).toBe(2);
});

it("says who is awaited, and confirms in the user's place only when told to", async () => {
  const chat = errand.chat({ userId: 'ann' });
  const [{ callId }] = (await chat.say('One bell')).pending;
  expect(await succeed(errand, 'calls', '--conversation', chat.id)).toContain('waiting for the user');
  expect(await errand.run('approve', callId)).toMatchObject({ code: 1, stderr: expect.stringContaining('--for-user') });
  expect((await chat.state()).pending).toHaveLength(1);
  expect(await succeed(errand, 'approve', callId, '--for-user')).toContain('placeOrder: ok');
});

it('refuses an approval during a pause, and takes the same one afterwards', async () => {
  const { chat, reply, callId, path } = await waitingRefund(errand, 'A-1001');
  const decision = { callId, decision: 'approve', by: 'maria' };
  await errand.store.pauses.set('refundOrder', true);
  expect((await errand.request(`${path}/decisions`, decision, operator)).status).toBe(409);
  await expect(chat.approve(reply, { by: 'maria', args: { orderId: 'A-1' } })).rejects.toMatchObject({
    code: 'paused',
  });
  await errand.store.pauses.set('refundOrder', false);
  expect((await chat.approve(reply, { by: 'maria' })).calls).toMatchObject([{ callId, status: 'ok' }]);
});

it('keeps the call waiting if the pause begins just after the approval is admitted', async () => {
  const { chat, callId } = await waitingRefund(errand, 'A-1002');
  const approve = () => succeed(errand, 'approve', callId, '--by', 'maria', '--reason', 'Fine');
  onReason = () => errand.store.pauses.set('refundOrder', true);
  await approve();
  onReason = undefined;
  expect((await chat.state()).pending).toMatchObject([{ callId, waitingFor: 'approver' }]);
  await errand.store.pauses.set('refundOrder', false);
  expect(await approve()).toContain('refundOrder: ok');
});

it("keeps the approver's name and note when someone else settles the call", async () => {
  const { chat, reply, callId } = await waitingRefund(errand, 'A-1003');
  errand.shop.on('refundOrder', { status: 500 });
  await chat.approve(reply, { by: 'maria', note: 'Rang her back' });
  errand.shop.reset();
  await errand.client.settle(chat.id, { callId, status: 'ok', by: 'otto' });
  const shown = await succeed(errand, 'show', chat.id);
  expect(shown).toContain('by maria, settled by otto');
  expect(shown).toContain('Rang her back');
});

it('tells the model the reason for a denial, and its note to nobody but staff', async () => {
  const { chat, callId } = await waitingRefund(errand, 'A-1004');
  const reply = await succeed(
    errand,
    'deny',
    callId,
    '--by',
    'maria',
    '--reason',
    'Too late',
    '--note',
    'Suspected fraud',
    '--json',
  );
  await chat.say('Why not A-1004?');
  const events = await errand.store.events.read(chat.id, { after: 0, limit: 1000 });
  const seen = JSON.stringify([errand.model.requests, reply, events, await chat.state(), await chat.transcript()]);
  expect(seen).toContain('Too late');
  expect(seen).not.toContain('Suspected fraud');
  expect(await errand.store.calls.get(callId)).toMatchObject({ status: 'denied', staffNote: 'Suspected fraud' });
});

it('hands a conversation over and back, and writes to its user', async () => {
  const chat = errand.chat();
  await chat.say('A bell');
  await succeed(errand, 'handover', chat.id, 'human');
  expect((await chat.state()).phase).toBe('human');
  await succeed(errand, 'notify', chat.id, 'I am on it.', '--by', 'maria');
  expect((await chat.transcript()).at(-1)).toMatchObject({ text: 'I am on it.', author: 'maria' });
  await errand.client.handover(chat.id, { to: 'assistant' });
  expect((await errand.run('notify', 'mistyped', 'Hello')).stderr).toContain('There is no conversation');
});

it('lets the codec serve a local UI under any of its names, and no other', async () => {
  const allowed = async (origin: string) => {
    const response = await errand.request('/codec/decode', { payloads: [] }, { ...operator, origin });
    return response.headers.get('access-control-allow-origin');
  };
  expect(await allowed('http://localhost:8233')).toBe('http://localhost:8233');
  expect(await allowed('http://localhost:8234')).toBeNull();
});
