import { WithStartWorkflowOperation, type WorkflowClient } from '@temporalio/client';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openTemporal } from '../../client/workflows.js';
import { WORKFLOW_TASK_TIMEOUT_MS, workflowIdOf } from '../../protocol/names.js';
import { hold } from '../lifetime/support.js';
import { calls, eventually, type Stage, says, stage } from '../support/index.js';
import { obedient } from './support.js';

let errand: Stage;
let temporal: WorkflowClient;
beforeAll(async () => {
  errand = await stage();
  errand.model.script(obedient);
  temporal = await openTemporal(errand.temporal);
});
afterAll(() => temporal.connection.close().then(errand.stop));

function sender(options) {
  const chat = errand.chat();
  const workflowId = workflowIdOf(chat.id);
  const start = (message) =>
    temporal.startUpdateWithStart('send', {
      args: [message],
      waitForStage: 'ACCEPTED',
      startWorkflowOperation: new WithStartWorkflowOperation('conversation', {
        workflowId,
        taskQueue: errand.temporal.taskQueue,
        workflowIdConflictPolicy: 'USE_EXISTING',
        ...options,
      }),
    });
  const send = async (message) => (await start(message)).result();
  const refusal = (message) => send(message).catch((error) => error.cause.type);
  return { ...chat, start, send, refusal, handle: temporal.getHandle(workflowId) };
}

const orders = (product) => errand.shop.received('placeOrder').filter(({ args }) => args.product === product);

it.concurrent('returns the whole reply, also for a repeated id, and never to a stranger', async () => {
  const { send, refusal, transcript } = sender();
  const long = 'word '.repeat(20_000).trim();
  errand.model.when('at length', says(long));
  const message = { id: 'm1', userId: 'ada', text: 'Tell me at length' };
  const [first, twin] = await Promise.all([send(message), send(message)]);
  await send({ userId: 'ada', text: 'Hello' });
  expect(first.text).toBe(long);
  expect([twin, await send(message)]).toEqual([first, first]);
  expect(await refusal({ ...message, userId: 'eve' })).toBe('not_owner');
  expect(await refusal({ userId: 'eve', text: 'Hi' })).toBe('not_owner');
  expect(await transcript()).toHaveLength(4);
});

it.concurrent.each([['text'], [null], [{ txt: 'Hi' }], [{ text: 'Hi', userid: 'a' }], [{ text: 'yes', stamp: {} }]])(
  'fails with `malformed` for %j',
  async (payload) => expect(await sender().refusal(payload)).toBe('malformed'),
);

it.concurrent('approves with a yes that follows the confirmation at once', async () => {
  const { send } = sender();
  expect((await send({ text: 'Buy bell' })).kind).toBe('confirmation');
  expect((await send({ text: 'yes' })).calls).toMatchObject([{ status: 'ok' }]);
});

it.concurrent.each([WORKFLOW_TASK_TIMEOUT_MS, undefined])(
  'approves nothing with a yes that was sent during the turn (task timeout %s)',
  async (workflowTaskTimeout) => {
    const { send, start } = sender({ workflowTaskTimeout });
    const product = `horn-${workflowTaskTimeout}`;
    await send({ text: 'Hello' });
    let yes: ReturnType<typeof start> | undefined;
    errand.model.when(`Get ${product}`, () => {
      yes ??= start({ text: 'yes' });
      return calls('placeOrder', { product, quantity: 1 }, { wait: 1000 });
    });
    await send({ text: `Get ${product}` });
    expect((await (await yes).result()).kind).toBe('confirmation');
    expect(orders(product)).toEqual([]);
  },
);

it.concurrent('answers every waiting sender before it continues as new', async () => {
  // With Temporal's default task timeout, a run continues as new as soon as it can after its first second.
  const { start, send, handle } = sender();
  errand.model.when('Slowly', says('Done.', { wait: 1200 }));
  const updates = [await start({ text: 'Slowly' })];
  const { runId } = await handle.describe();
  updates.push(await start({ text: 'Slowly again' }));
  expect(await Promise.all(updates.map((update) => update.result()))).toMatchObject([
    { text: 'Done.' },
    { text: 'Done.' },
  ]);
  await eventually(async () => (await handle.describe()).runId !== runId);
  expect((await send({ text: 'Hello' })).kind).toBe('answer');
});

it.concurrent('answers a message whose run was terminated, and gives its reply to the retry', async () => {
  const { start, send, handle, transcript } = sender();
  const { wait, release } = hold();
  errand.model.when('Wait', says('Here.', { wait }));
  await start({ id: 'm1', text: 'Wait for me' });
  await handle.terminate();
  release();
  await eventually(async () => (await transcript()).length === 2);
  expect((await send({ id: 'm1', text: 'Wait for me' })).text).toBe('Here.');
});
