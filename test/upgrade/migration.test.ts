import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { fetchHistory } from '../../client/history.js';
import { restartConversation } from '../../client/restart/restart.js';
import { describeRun } from '../../client/runs.js';
import { temporalSettings } from '../../client/temporal.js';
import { openTemporal } from '../../client/workflows.js';
import { HISTORY_VERSION } from '../../protocol/version.js';
import { openStore } from '../../store/open.js';
import { createSweep } from '../../workers/restarts.js';
import { bareSender, hangsOnRetry, heldOrder } from '../lifetime/support.js';
import { onEachDatabase } from '../store/stores.js';
import { calls, eventually, says } from '../support/index.js';
import { hasRelease, startRelease } from './release.js';
import { dyingAt, newKey, openToday, STAGES, worldAt } from './support.js';

const ids = (count: number) => Array.from({ length: count }, () => randomUUID());

/** A reply is out before its workflow task is recorded. */
const recorded = (bare, id: string) =>
  eventually(async () => !(await bare.workflow(id).describe()).raw.pendingWorkflowTask);

async function withRelease(...setup: Parameters<typeof worldAt>) {
  const world = await worldAt(...setup);
  const old = await startRelease(world);
  return { world, old, bare: await bareSender({ ...world, ...old }) };
}

describe.skipIf(!hasRelease)('the open conversations of the last release', () => {
  onEachDatabase(({ place }) => {
    it('carry on with their tasks, waits and unanswered signals', async () => {
      const config = { overrides: { refundOrder: { confirm: 'approver' } } };
      const { world, old, bare } = await withRelease(await place(), config);
      const [{ model }, { shop }] = [old, world];
      const [collecting, confirming, approving, cancelled, writing, unnamed, unseen] = ids(7);
      model.when('Where', calls('getOrder'));
      model.when('bell', calls('placeOrder', { product: 'bell', quantity: 1 }), says('Ordered.'));
      model.when('Refund', calls('refundOrder', { orderId: 'A-1002' }), says('Refunded.'));

      await old.client.send(collecting, 'Where is my order?');
      await old.client.send(confirming, 'Buy 1 bell');
      const { pending } = await old.client.send(approving, 'Refund A-1002');
      await bare.signal(unnamed, 'message', { text: 'First' });
      await eventually(() => old.client.turns(unnamed));
      await old.client.send(cancelled, 'Hello');
      model.next(...hangsOnRetry());
      await old.client.post(cancelled, { id: 'slow', text: 'A slow one' });
      await eventually(() => model.requests.filter((each) => JSON.stringify(each).includes('A slow one')).length === 2);
      const lamp = heldOrder({ model, shop }, 'lamp');
      await old.client.send(writing, 'Buy 1 lamp');
      await old.client.post(writing, { id: 'yes', text: 'yes' });
      await lamp.arrived();
      await old.worker.kill();
      lamp.release();

      await old.client.post(confirming, { id: 'yes', text: 'yes' });
      await old.client.post(cancelled, { id: 'queued', text: 'Buy 1 bell' });
      await bare.signal(cancelled, 'cancel', { id: 'stop' });
      await old.client.post(cancelled, { id: 'after', text: 'Hello again' });
      const { signaledRunId } = await bare.signal(unnamed, 'message', { text: 'Second' });
      await old.client.post(unseen, 'Anyone there?');

      const checked = await world.run('replay', '--histories');
      expect(checked.code, checked.stdout + checked.stderr).toBe(0);
      const today = await openToday(world);
      const { replyTo } = await bareSender({ ...world, ...old, store: today.store });
      await Promise.all([today.startWorker(), today.startWorker()]);

      expect((await replyTo(confirming, 'yes')).calls).toMatchObject([{ tool: 'placeOrder', status: 'ok' }]);
      expect((await today.errand.send(collecting, 'A-1001')).calls).toMatchObject([{ args: { orderId: 'A-1001' } }]);
      const approval = { callId: pending[0].callId, decision: 'approve', by: 'desk' } as const;
      expect((await today.errand.decide(approving, approval)).calls).toMatchObject([{ status: 'ok' }]);
      const kinds = ['slow', 'queued', 'after'].map(async (id) => (await replyTo(cancelled, id)).kind);
      expect(await Promise.all(kinds)).toEqual(['cancelled', 'cancelled', 'answer']);
      await eventually(async () => (await today.said(unnamed)).length === 2);
      const { messages } = await today.errand.transcript(unnamed);
      expect(messages[2]).toMatchObject({ text: 'Second', messageId: expect.stringContaining(signaledRunId) });
      await eventually(() => today.errand.turns(unseen));
      await replyTo(writing, 'yes');
      expect(await today.store.calls.list({ conversationId: writing, limit: 9 })).toMatchObject([
        { status: 'unknown' },
      ]);
      expect(shop.received('placeOrder').map(({ args }) => args.product)).toEqual(['lamp', 'bell']);
    }, 120_000);

    it('keep the order of their signals, wherever the migration is killed', async () => {
      const { world, old, bare } = await withRelease(await place());
      const [gone, ...chats] = ids(STAGES.length + 1);
      const post = (client, text: string) => Promise.all(chats.map((id) => client.post(id, text)));
      await Promise.all([gone, ...chats].map((id) => old.client.send(id, 'One').then(() => recorded(bare, id))));
      await old.worker.kill();
      await post(old.client, 'Two');
      await old.client.post(gone, 'A secret');

      const today = await openToday(world);
      const killAt = async (stage: (typeof STAGES)[number], id: string) => {
        const { runId } = await describeRun(today.client, id);
        await expect(restartConversation(dyingAt(stage, today), id, runId)).rejects.toThrow('Killed');
      };
      await Promise.all(STAGES.map((stage, index) => killAt(stage, chats[index])));
      await killAt('finish', gone);
      // As if `forget` had looked for runs just before the restart began the new one.
      await today.store.conversations.forget(gone, []);

      // These reach the old run, a fresh run or the restarted one, according to the stage.
      await post(today.errand, 'Three');
      await today.startWorker();
      const hasBeenTried = async (id: string) =>
        (await bare.workflow(id).fetchHistory()).events.some((event) => event.workflowTaskCompletedEventAttributes);
      await Promise.all(chats.map((id) => eventually(() => hasBeenTried(id))));
      await post(today.errand, 'Four');
      await today.lapseLeases();

      await today.sweepUntil(async () => (await Promise.all(chats.map(today.said))).every(({ length }) => length >= 4));
      for (const id of chats) expect(await today.said(id)).toEqual(['One', 'Two', 'Three', 'Four']);
      await eventually(async () => !(await describeRun(today.client, gone))?.open);
      await today.errand.send(gone, 'A new start');
      expect(await today.said(gone)).toEqual(['A new start']);
    }, 120_000);
  });

  it('expire with no signal to wake them', async () => {
    const { world, old, bare } = await withRelease({}, { limits: { taskTtl: '3s', approvalTtl: '3s' } });
    const [id] = ids(1);
    old.model.when('bell', calls('placeOrder', { product: 'bell', quantity: 1 }));
    expect((await old.client.send(id, 'Buy 1 bell')).pending).toHaveLength(1);
    await recorded(bare, id);
    await old.worker.kill();
    const today = await openToday(world);
    await today.startWorker();
    await eventually(async () => (await today.errand.state(id)).pending.length === 0);
    expect(world.shop.received('placeOrder')).toEqual([]);
  });

  it('are left alone by a worker with another task queue, store or key', async () => {
    const { world, old, bare } = await withRelease({});
    const [id] = ids(1);
    await old.client.send(id, 'Hello');
    await recorded(bare, id);
    await old.worker.kill();
    const today = await openToday(world);
    const { runId } = await describeRun(today.client, id);

    const store = await openStore({ dataDir: `${world.dir}/other` });
    const keyed = temporalSettings({ ...world.env, ERRAND_ENCRYPTION_KEY: newKey() });
    const others: object[] = [{ store }, { temporal: { ...today.temporal, taskQueue: 'other' } }];
    for (const temporal of [keyed, { ...keyed, dataConverter: undefined }]) {
      const client = await openTemporal(temporal);
      world.owned({ stop: () => client.connection.close() });
      others.push({ temporal, client });
    }
    await eventually(async () => (await today.client.count(`RunId = '${runId}'`)).count);
    for (const other of others) await createSweep({ ...today, ...other })();
    await store.close();
    expect(await describeRun(today.client, id)).toMatchObject({ runId, open: true });

    await createSweep(today)();
    const restarted = await describeRun(today.client, id);
    expect(restarted.runId).not.toBe(runId);
    expect(await fetchHistory(today.client, restarted)).toMatchObject({ version: HISTORY_VERSION });
  });
});
