// What operators, and Errand's own faults, can do to a run.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { workflowIdOf } from '../../protocol/names.js';
import { calls, eventually, type Stage, stage } from '../support/index.js';
import { type BareSender, bareSender } from './support.js';

let errand: Stage;
let bare: BareSender;
beforeAll(async () => {
  errand = await stage({ config: { overrides: { placeOrder: { confirm: 'none' } }, limits: { taskTtl: '2s' } } });
  bare = await bareSender(errand);
});
afterAll(() => errand.stop());

const statusOf = async (id) => (await bare.workflow(id).describe()).status.name;

it('does not repeat the write of a signal with no id after a reset', async () => {
  errand.model.when('bell', calls('placeOrder', { product: 'bell', quantity: 2 }));
  const chat = errand.chat();
  const { signaledRunId: runId, client } = await bare.signal(chat.id, 'message', { text: 'Buy 2 of the bell' });
  await eventually(async () => expect(await chat.transcript()).toHaveLength(2));
  await client.workflowService.resetWorkflowExecution({
    namespace: errand.temporal.namespace,
    workflowExecution: { workflowId: workflowIdOf(chat.id), runId },
    workflowTaskFinishEventId: (await bare.workflow(chat.id).fetchHistory()).events.find(
      (event) => event.workflowTaskCompletedEventAttributes,
    ).eventId,
    requestId: randomUUID(),
  });
  await chat.say('Hello');
  expect([errand.shop.received('placeOrder').length, (await chat.transcript()).length]).toEqual([1, 4]);
});

it('ends a run that `forget` could not delete, also one that has continued as new, and stores nothing again', async () => {
  errand.model.when('order', calls('getOrder'));
  const { id } = errand.chat();
  // A bare signal's first run continues as new once it is a second old.
  const { signaledRunId } = await bare.signal(id, 'message', { id: 'm1', text: 'Hello' });
  await bare.replyTo(id, 'm1');
  await sleep(1100);
  await errand.client.send(id, 'My order');
  await eventually(async () => expect((await bare.workflow(id).describe()).runId).not.toBe(signaledRunId));
  await errand.store.conversations.forget(id, await errand.store.conversations.runs(id));
  await eventually(async () => expect(await statusOf(id)).toBe('COMPLETED'));
  expect(await errand.client.state(id)).toBeUndefined();
});

it('leaves neither a run nor a conversation after a bare notice to a mistyped id', async () => {
  const { id } = errand.chat();
  await bare.signal(id, 'notify', { text: 'Ready.' });
  await eventually(async () => expect(await statusOf(id)).toBe('COMPLETED'));
  expect(await errand.client.state(id)).toBeUndefined();
});

it("heeds no signal from another deployment's client, not even a cancel", async () => {
  errand.model.when('refund', calls('refundOrder', { orderId: 'A-1001' }));
  const chat = errand.chat();
  await chat.say('A refund for A-1001');
  const stamp = { store: 'another', after: 1 };
  await bare.signal(chat.id, 'message', { text: 'My sick note', stamp });
  await bare.signal(chat.id, 'cancel', { stamp });
  expect((await chat.say('yes')).calls).toMatchObject([{ status: 'ok' }]);
  expect(JSON.stringify(await chat.transcript())).not.toContain('sick note');
});

it('tells a sender that the fault is its own, however often the telling fails', async () => {
  const { turns, events } = errand.store;
  const save = vi.spyOn(turns, 'save').mockRejectedValue(new TypeError('A mistake'));
  const append = vi.spyOn(events, 'append');
  for (let failure = 0; failure < 5; failure++) append.mockRejectedValueOnce(new Error('The store is away'));
  const reply = errand
    .chat()
    .say('Hello')
    .finally(() => [save, append].map((spy) => spy.mockRestore()));
  await expect(reply).rejects.toMatchObject({ code: 'internal' });
});
