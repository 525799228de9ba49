import { expect, it } from 'vitest';
import { fetchHistory, signalsOf, UNMARKED } from '../../client/history.js';
import { describeRun } from '../../client/runs.js';
import { workflowIdOf } from '../../protocol/names.js';
import { createSweep } from '../../workers/restarts.js';
import { bareSender } from '../lifetime/support.js';
import { chatWith } from '../support/chat.js';
import { calls, eventually } from '../support/index.js';
import { openToday, worldAt } from './support.js';

async function scene() {
  const world = await worldAt({});
  const today = await openToday(world);
  const chat = chatWith(today.errand);
  const listed = (runId: string, query: string) => today.client.count(`RunId = '${runId}' AND ${query}`);
  async function terminate() {
    const { workflowId, runId } = await describeRun(today.client, chat.id);
    await today.client.getHandle(workflowId, runId).terminate();
    await eventually(async () => (await listed(runId, "ExecutionStatus = 'Terminated'")).count);
    return runId;
  }
  const isOpen = async () => (await describeRun(today.client, chat.id))?.open ?? false;
  return { world, today, chat, listed, terminate, isOpen };
}

it('does not list a run that the present code has worked on', async () => {
  const { today, chat, listed } = await scene();
  await today.errand.post(chat.id, 'Hello');
  const { runId } = await describeRun(today.client, chat.id);
  await eventually(async () => (await listed(runId, UNMARKED)).count === 1);
  await today.startWorker();
  await eventually(async () => (await listed(runId, UNMARKED)).count === 0);
  expect(await describeRun(today.client, chat.id)).toMatchObject({ runId, open: true });
});

it.each([
  ["Errand's client", ['One', 'Two', 'Three']],
  ['a bare signal', ['Three', 'One', 'Two']],
])('answers the messages of a terminated run, also if %s sends the next', async (sender, said) => {
  const { world, today, chat, terminate } = await scene();
  await today.errand.post(chat.id, 'One');
  await today.errand.post(chat.id, 'Two');
  await terminate();
  if (sender === "Errand's client") await today.errand.post(chat.id, 'Three');
  else await (await bareSender({ ...world, ...today })).signal(chat.id, 'message', { text: 'Three' });
  await today.startWorker();
  await today.sweepUntil(async () => (await today.said(chat.id)).length >= 3);
  expect(await today.said(chat.id)).toEqual(said);
});

it('gives a signal with no id the id that its run gave it', async () => {
  const { world, today, chat, terminate } = await scene();
  const bare = await bareSender({ ...world, ...today });
  await today.startWorker();
  await bare.signal(chat.id, 'message', { text: 'One' });
  await eventually(() => today.errand.turns(chat.id));
  await bare.signal(chat.id, 'message', { text: 'Two' });
  await eventually(async () => (await today.said(chat.id)).length === 2);
  const history = await fetchHistory(today.client, { workflowId: workflowIdOf(chat.id), runId: await terminate() });
  expect(signalsOf(history.inboxEvents).at(-1).id).toBe((await chat.transcript()).at(-1).messageId);
});

it('restarts a terminated run that has answered everything only if a call waits', async () => {
  const { world, today, chat, terminate, isOpen } = await scene();
  await today.startWorker();
  await chat.say('Hello');
  await terminate();
  await createSweep(today)();
  expect(await isOpen()).toBe(false);

  world.model.when('bell', calls('placeOrder', { product: 'bell', quantity: 1 }));
  await chat.say('Buy 1 bell');
  await terminate();
  await today.sweepUntil(isOpen);
  expect((await chat.say('yes')).calls).toMatchObject([{ status: 'ok' }]);
});

it('never restarts a conversation that was forgotten', async () => {
  const { today, chat, terminate, isOpen } = await scene();
  await today.errand.post(chat.id, 'A secret');
  // As if Temporal had yet to delete the history.
  await today.store.conversations.forget(chat.id, [await terminate()]);
  await createSweep(today)();
  expect(await isOpen()).toBe(false);
});
