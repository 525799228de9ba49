// What staff find in the Temporal UI, and that its list of conversations in need of attention is true.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openTemporal } from '../../client/workflows.js';
import { workflowIdOf } from '../../protocol/names.js';
import { createSweep } from '../../workers/restarts.js';
import { calls, eventually, type Stage, says, stage } from '../support/index.js';

let errand: Stage;
let temporal: Awaited<ReturnType<typeof openTemporal>>;
beforeAll(async () => {
  errand = await stage({
    config: {
      limits: { closeAfter: '1s' },
      overrides: { refundOrder: { confirm: 'approver' }, getOrder: { project: '{"about": about}' } },
      proposer({ text }) {
        if (text === 'Break') throw new Error('Broken');
      },
    },
  });
  errand.model.when('Where', calls('getOrder', { orderId: 'A-1001' }), says('It is packed.'));
  errand.model.when('Refund', calls('refundOrder', { orderId: 'A-1001' }), says('Refunded.'));
  temporal = await openTemporal(errand.temporal);
});
afterAll(() => Promise.all([temporal.connection.close(), errand.stop()]));

const handleOf = ({ id }) => temporal.getHandle(workflowIdOf(id));
const detailsOf = async (chat) => (await handleOf(chat).query('__temporal_workflow_metadata')).currentDetails;

/** Waits until just the runs with these statuses are listed as in need of attention. */
const listedAs = (chat, ...statuses: string[]) =>
  eventually(async () => {
    const query = `WorkflowId = '${workflowIdOf(chat.id)}' AND ErrandNeedsAttention = true`;
    const found = [];
    for await (const { status } of temporal.list({ query })) found.push(status.name);
    return found.sort().join() === statuses.join();
  });

async function handedOver() {
  const chat = errand.chat();
  await chat.say('Where is A-1001?');
  await errand.client.handover(chat.id, { to: 'human' });
  await listedAs(chat, 'RUNNING');
  return chat;
}

it("keeps the start of a result as it is stored, and the reply's text first", async () => {
  errand.shop.on('getOrder', { body: { about: 'ä'.repeat(5000), margin: 'kept out' } });
  const chat = errand.chat();
  await chat.say('Where is A-1001?');
  errand.shop.reset();
  await handleOf(chat).result();
  const results = (await handleOf(chat).fetchHistory()).events
    .flatMap(
      (event) =>
        (event.markerRecordedEventAttributes?.details.result ?? event.activityTaskCompletedEventAttributes?.result)
          ?.payloads ?? [],
    )
    .map(({ data }) => Buffer.from(data).toString());
  const start = `{"about":"${'ä'.repeat(251)}`;
  expect(results.map((text) => JSON.parse(text || '{}').result).filter(Boolean)).toEqual([start]);
  expect(results.at(-1)).toMatch(/^{"reply":{"text":"It is packed."/);
  expect(JSON.parse((await errand.run('show', chat.id, '--json')).stdout).calls[0].result).toBe(start);
});

it('says how to approve, and why a signal was refused', async () => {
  const chat = errand.chat();
  const [{ callId }] = (await chat.say('Refund A-1001')).pending;
  await handleOf(chat).signal('decision', { callId, decision: 'approve' });
  await eventually(async () => /`decision`, was refused:\*\* `not_theirs`/.test(await detailsOf(chat)));
  expect(await detailsOf(chat)).toContain(`errand approve ${callId}`);
});

it('lists an error until it is marked as seen, which tells the user nothing', async () => {
  const chat = errand.chat();
  const { kind, messageId } = await chat.say('Break');
  expect(kind).toBe('error');
  await listedAs(chat, 'RUNNING');
  const mark = async (body) => (await errand.request(`/v1/conversations/${chat.id}/acknowledgements`, body)).status;
  expect([await mark({ messageId: 'older' }), await mark({ messageId }), await mark({})]).toEqual([409, 200, 409]);
  const needy = async () => (await errand.store.conversations.list({ attention: true, limit: 99 })).map(({ id }) => id);
  expect(await needy()).not.toContain(chat.id);
  expect(await chat.transcript()).toHaveLength(2);
  await listedAs(chat);

  await chat.say('Break');
  expect(await needy()).toContain(chat.id);
  expect((await errand.run('acknowledge', chat.id)).code).toBe(0);
  expect(await needy()).not.toContain(chat.id);
});

it('keeps a run open while it needs attention, and lists no run once that is resolved', async () => {
  const chat = await handedOver();
  const idle = errand.chat();
  await idle.say('Where is A-1001?');
  await handleOf(idle).result();
  expect((await handleOf(chat).describe()).status.name).toBe('RUNNING');
  await errand.client.handover(chat.id, { to: 'assistant' });
  await handleOf(chat).result();
  await listedAs(chat);
});

it.each([
  ['cancel', []],
  ['terminate', ['TERMINATED']],
])('lists the conversation by an open run after a %s', async (end, closed) => {
  const chat = await handedOver();
  const { runId } = await handleOf(chat).describe();
  await handleOf(chat)[end]();
  const sweep = createSweep({ store: errand.store, client: temporal, temporal: errand.temporal });
  await eventually(async () => {
    await sweep();
    return errand.store.restarts.isBarred(runId);
  });
  await listedAs(chat, 'RUNNING', ...closed);
  await errand.client.handover(chat.id, { to: 'assistant' });
  await listedAs(chat, ...closed);
});

it('lists only the latest of the runs that continue one another', async () => {
  const bare = errand.chat();
  // A run that a bare signal starts continues as new once it is a second old.
  const start = { workflowId: workflowIdOf(bare.id), taskQueue: errand.temporal.taskQueue };
  const first = await temporal.signalWithStart('conversation', {
    ...start,
    signal: 'message',
    signalArgs: [{ text: 'Refund A-1001' }],
  });
  await listedAs(bare, 'RUNNING');
  await eventually(async () => {
    await errand.client.notify(bare.id, { text: 'Soon.' });
    return (await handleOf(bare).describe()).runId !== first.signaledRunId;
  });
  await listedAs(bare, 'RUNNING');
});
