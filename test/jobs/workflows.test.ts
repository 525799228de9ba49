import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { type BareSender, bareSender } from '../lifetime/support.js';
import { running } from '../replay/support.js';
import { calls, eventually, type Stage, stage, stageApart, testTemporal } from '../support/index.js';
import { begin, endOf, obedient, POLLED, reportsOf, slowShop } from './support.js';
import { startTeam, tripTool } from './team.js';

let team: Awaited<ReturnType<typeof startTeam>>;
let errand: Stage;
let bare: BareSender;

const configWith =
  (more) =>
  ({ shop }) => ({
    tools: [{ openapi: './shop.json', baseUrl: shop.url }, tripTool(team.taskQueue)],
    overrides: { placeOrder: { finish: POLLED }, refundOrder: { finish: { within: '1m' } }, ...more },
  });

beforeAll(async () => {
  team = await startTeam((await testTemporal()).address);
  errand = await stage({ config: configWith() });
  errand.model.script(obedient);
  bare = await bareSender(errand);
});
afterAll(() => Promise.all([errand.stop(), team.stop()]));

const started = (call) => eventually(() => team.workflow.getHandle(call.workflowId).describe());

it.concurrent.each([
  ['ok', 'ok', /T-Riga/],
  ['refuse', 'failed', /No seats are left/],
  ['crash', 'unknown', /^(?!.*secret)/s],
  ['terminate', 'unknown', /Riga/],
])('reports a workflow that ends by %s as %s', async (how, status, text) => {
  const chat = errand.chat();
  const call = await begin(chat, 'Fly to Riga');
  expect(call.workflowId).toContain(call.callId);
  await started(call);
  await (how === 'terminate' ? team.workflow.getHandle(call.workflowId).terminate() : team.end(call, how));
  expect(await endOf(errand, chat, call)).toMatchObject({ status, text: expect.stringMatching(text) });
});

it.concurrent("learns of an end from Temporal's list, long before the job's own next look", async () => {
  const chat = errand.chat();
  const call = await begin(chat, 'Fly to Graz');
  await started(call);
  // Until the look that began with the turn is over.
  await sleep(500);
  await errand.store.jobs.postpone(call.callId, 3_600_000);
  await team.end(call);
  expect((await endOf(errand, chat, call)).status).toBe('ok');
});

it.concurrent('follows a workflow that continues as new', async () => {
  const chat = errand.chat();
  const call = await begin(chat, 'Fly to Oslo');
  const { runId } = await started(call);
  await team.end(call, 'continue');
  await eventually(async () => (await started(call)).runId !== runId);
  await team.end(call);
  expect((await endOf(errand, chat, call)).text).toContain('"continued":true');
});

it.concurrent("keeps a failure's words through a handover", async () => {
  const chat = errand.chat();
  const call = await begin(chat, 'Fly to Kyiv');
  await errand.client.handover(chat.id, { to: 'human' });
  await started(call);
  await team.end(call, 'refuse');
  await eventually(async () => (await errand.store.jobs.of(chat.id)).length === 0);
  const { text } = await errand.client.handover(chat.id, { to: 'assistant' });
  expect(text.split('\n').at(-1)).toMatch(/^Book a trip.*No seats are left/);
});

it.concurrent('takes up a job whose turn was terminated and overtaken by another', async () => {
  const chat = errand.chat();
  await chat.say('Hello');
  // What such a turn leaves in the store: a job, and no wait for it.
  const call = { callId: 'c_stray', tool: 'bookTrip', args: { city: 'Nearby' }, effect: 'write' };
  const record = { ...call, conversationId: chat.id, signature: 's', cached: false, at: Date.now() };
  const work = { kind: 'workflow', type: 'bookTrip', taskQueue: team.taskQueue, input: call.args };
  await errand.store.jobs.begin(
    record,
    { call, conversationId: chat.id, messageId: 'lost', startedAt: 0, work },
    { ms: 0 },
  );
  expect(await endOf(errand, chat, call)).toMatchObject({ status: 'ok', text: expect.stringContaining('T-Nearby') });
});

it.concurrent('tells the end once after the conversation was terminated', async () => {
  const chat = errand.chat();
  const call = await begin(chat, 'Fly to Rome');
  await started(call);
  await bare.workflow(chat.id).terminate();
  await team.end(call);
  await endOf(errand, chat, call);
  await chat.say('Hello');
  expect(await reportsOf(errand, chat, call)).toMatchObject([{ status: 'ok' }]);
});

it.concurrent('keeps a running call and a notice when the conversation continues as new', async () => {
  const chat = errand.chat();
  // A run that a bare signal starts continues as new after its first second.
  await bare.signal(chat.id, 'notify', { id: 'n', userId: 'u', text: 'Later', at: '2999-01-01T00:00:00Z' });
  const { runId } = await bare.workflow(chat.id).describe();
  const own = errand.chat({ userId: 'u' }, chat.id);
  await eventually(() => own.state());
  const call = await begin(own, 'Fly to Bern');
  await eventually(async () => (await bare.workflow(chat.id).describe()).runId !== runId);
  await team.end(call);
  expect((await endOf(errand, chat, call)).status).toBe('ok');
  expect((await errand.store.conversations.look(chat.id)).conversation.notices).toHaveLength(1);
});

it.concurrent('shows a running workflow to operators, and names it when the conversation is forgotten', async () => {
  const chat = errand.chat();
  const call = await begin(chat, 'Fly to Lima');
  await errand.client.notify(chat.id, { text: 'Pack', at: '2999-01-01T00:00:00Z' });
  const path = `/namespaces/default/workflows/${encodeURIComponent(call.workflowId)}`;
  const { currentDetails } = await bare.workflow(chat.id).query('__temporal_workflow_metadata');
  expect(currentDetails).toContain(`](${path})`);
  const env = { ERRAND_TEMPORAL_UI: 'http://ui.test/' };
  expect((await errand.start(['calls', '--status', 'running'], { env }).ended).stdout).toContain(
    `http://ui.test${path}`,
  );

  expect((await errand.run('forget', chat.id, '--yes')).stdout).toContain(call.workflowId);
  expect(await errand.store.jobs.of(chat.id)).toEqual([]);
  expect((await started(call)).status.name).toBe('RUNNING');
});

it('sends bound values and no asked ones, in plain JSON', async () => {
  const overrides = { bookTrip: { bind: { traveller: 'context.id' }, ask: { why: { type: 'string' } } } };
  const env = { ERRAND_ENCRYPTION_KEY: randomBytes(32).toString('base64') };
  const own = await stage({ config: configWith(overrides), env });
  onTestFinished(own.stop);
  own.model.when('Nearby', calls('bookTrip', { city: 'Nearby', why: 'work' }));
  const chat = own.chat({ context: { id: '42' } });
  const asked = await chat.say('To Nearby, for work');
  await chat.say('yes');
  expect((await endOf(own, chat, asked.pending[0])).text).toContain('"input":{"city":"Nearby","traveller":42}');
});

it("projects what a workflow returns, and a backend's result, once", async () => {
  const own = await running({
    config: configWith({
      bookTrip: { project: '{"seat": ticket}' },
      refundOrder: { project: '{"payment": paid}', finish: { within: '1m' } },
    }),
  });
  own.model.script(obedient);
  slowShop(own.shop);
  const chat = own.chat();
  const [trip, refund] = [await begin(chat, 'Fly to Riga'), await begin(chat, 'Refund A-1001')];
  await own.client.result(chat.id, { callId: refund.callId, result: { paid: 'PAY-7', margin: 0.4 } });
  await started(trip);
  await team.end(trip);
  await endOf(own, chat, trip);
  const entries = await Promise.all([trip, refund].map(({ callId }) => own.store.calls.get(callId)));
  expect(entries.map(({ body }) => body)).toEqual(['{"seat":"T-Riga"}', '{"payment":"PAY-7"}']);
  expect(JSON.stringify(own.model.requests)).not.toContain('margin');
  expect(await own.replay(await own.exported(chat.id))).toMatchObject({ code: 0 });
});

it('starts a workflow once and polls on, through the death of a worker and a terminate in mid-turn', async () => {
  const own = await stageApart({ config: configWith() });
  onTestFinished(own.stop);
  own.model.script(obedient);
  const shop = slowShop(own.shop);
  const [flyer, buyer, lost] = [own.chat(), own.chat(), own.chat()];
  const order = await begin(buyer, 'Buy bell');
  const trips = await Promise.all([flyer, lost].map(async (chat) => (await chat.say('Fly to Riga')).pending[0]));
  await Promise.all([flyer, lost].map(({ id }) => own.client.post(id, 'yes')));
  await eventually(async () =>
    (await Promise.all(trips.map(({ callId }) => own.store.jobs.get(callId)))).every(Boolean),
  );
  await own.worker.kill();
  await (await bareSender(own)).workflow(lost.id).terminate();
  shop.finish('bell');
  await own.startWorker();

  for (const [index, chat] of [flyer, lost].entries()) {
    const call = await eventually(async () => (await chat.state()).pending.find(({ workflowId }) => workflowId));
    await started(call);
    await team.end(call);
    expect((await endOf(own, chat, trips[index])).status).toBe('ok');
    const query = `WorkflowId = '${call.workflowId}'`;
    expect(await eventually(async () => (await team.workflow.count(query)).count)).toBe(1);
  }
  expect((await endOf(own, buyer, order)).status).toBe('ok');
  expect(shop.orders('bell')).toHaveLength(1);
});

it('replays a conversation with jobs the same, and starts and polls nothing', async () => {
  const own = await running({ config: configWith() });
  own.model.script(obedient);
  const shop = slowShop(own.shop);
  const chat = own.chat();
  const [order, trip] = [await begin(chat, 'Buy bell'), await begin(chat, 'Fly to Riga')];
  const { callId } = await begin(chat, 'Refund A-1001');
  await own.client.result(chat.id, { callId, error: 'The bank refused' });
  await own.client.notify(chat.id, { id: 'soon', text: 'Pack', at: new Date().toISOString() });
  await team.end(trip, 'crash');
  await endOf(own, chat, trip);
  await own.client.handover(chat.id, { to: 'human' });
  shop.finish('bell');
  await eventually(async () => (await own.store.calls.get(order.callId)).status === 'ok');
  await own.client.handover(chat.id, { to: 'assistant' });
  const [near] = (await chat.say('Fly to Nearby')).pending;
  await chat.say('yes');
  await endOf(own, chat, near);

  const count = async () => (await team.workflow.count(`TaskQueue = '${team.taskQueue}'`)).count;
  const conversations = await own.exported(chat.id);
  const before = [await count(), own.shop.requests.length];
  expect(await own.replay(conversations)).toMatchObject({ code: 0 });
  expect([await count(), own.shop.requests.length]).toEqual(before);
});
