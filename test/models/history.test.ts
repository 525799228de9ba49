// What a turn of 100 steps, in a conversation of 800 KB, costs Temporal.
import { Client, Connection } from '@temporalio/client';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { calls, eventually, type Stage, says, stage } from '../support/index.js';

const STEPS = 100;
const TIMEOUT_MS = 240_000;
const workflowId = 'conversation:long';
let errand: Stage;
let temporal: Client;

beforeAll(async () => {
  errand = await stage({ config: { model: { contextWindow: 1_000_000 }, limits: { maxSteps: STEPS + 1 } } });
  temporal = new Client({ connection: await Connection.connect({ address: errand.temporal.address }) });
  for (let turn = 0; turn < 16; turn++) await errand.client.send('long', { text: 'Mind the bell. '.repeat(3400) });
  errand.model.script(({ round, text }) => {
    errand.model.requests.splice(0, errand.model.requests.length - 1);
    return round < STEPS ? calls('searchProducts', { query: `${text} ${round}` }) : says('Done.');
  });
}, TIMEOUT_MS);
afterAll(() => temporal.connection.close().then(errand.stop));

/** The history of a run that holds the long turn and nothing else. */
async function historyAfter(begin: () => Promise<unknown>) {
  await temporal.workflow.getHandle(workflowId).terminate();
  const asked = errand.shop.received('searchProducts').length;
  await begin();
  const run = temporal.workflow.getHandle(workflowId, (await temporal.workflow.getHandle(workflowId).describe()).runId);
  for (let step = 1; step <= STEPS; step++) {
    await eventually(() => errand.shop.received('searchProducts').length >= asked + step);
  }
  await eventually(async () => {
    const { phase, lastReply } = await temporal.workflow.getHandle(workflowId).query('state');
    return phase === 'idle' && lastReply.text === 'Done.';
  });
  expect(JSON.stringify(errand.model.requests.at(-1)).length).toBeGreaterThan(800_000);
  const { events } = await run.fetchHistory();
  const regular = events.filter((event) => event.activityTaskScheduledEventAttributes).length;
  const { historySize: bytes } = await run.describe();
  return { bytes, regular };
}

it('takes under 1 MB of history as local activities', { timeout: TIMEOUT_MS }, async () => {
  const { bytes } = await historyAfter(() => errand.client.send('long', { text: 'Bells' }));
  expect(bytes).toBeLessThan(1_000_000);
});

it('takes under 1 MB as regular activities, which a bare signal gets', { timeout: TIMEOUT_MS }, async () => {
  const start = {
    workflowId,
    taskQueue: errand.temporal.taskQueue,
    signal: 'message',
    signalArgs: [{ text: 'Lamps' }],
  };
  const { bytes, regular } = await historyAfter(() => temporal.workflow.signalWithStart('conversation', start));
  expect(regular).toBeGreaterThan(2 * STEPS);
  expect(bytes).toBeLessThan(1_000_000);
});
