// The histories in recorded/ were written by release 9c2be41.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { defaultPayloadConverter } from '@temporalio/common';
import { historyFromJSON } from '@temporalio/common/lib/proto-utils';
import proto from '@temporalio/proto';
import { Worker } from '@temporalio/worker';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encryptionCodec } from '../../client/encryption.js';
import { readHistory, signalsOf } from '../../client/history.js';
import { unanswered } from '../../client/restart/unanswered.js';
import { MAX_INBOX_BYTES, workflowIdOf } from '../../protocol/names.js';
import { HISTORY_VERSION } from '../../protocol/version.js';
import { workflowBundle } from '../../workers/run.js';
import { installRuntime } from '../../workers/runtime.js';
import { open, sqlitePlace } from '../store/stores.js';
import { testTemporal } from '../support/index.js';
import { newKey, openToday, worldAt } from './support.js';

const { COMMAND_TYPE_CONTINUE_AS_NEW_WORKFLOW_EXECUTION: CONTINUE_AS_NEW } = proto.temporal.api.enums.v1.CommandType;

const recorded = (name: string) =>
  historyFromJSON(JSON.parse(readFileSync(new URL(`recorded/${name}.json`, import.meta.url), 'utf8'))).events;
const read = (events, payloadCodecs = []) => {
  const runId = events[0].workflowExecutionStartedEventAttributes.originalExecutionRunId;
  return readHistory({ options: { dataConverter: { payloadCodecs } } }, runId, events);
};
const beforeFirstTask = (events) =>
  events.slice(
    0,
    events.findIndex((event) => event.workflowTaskCompletedEventAttributes),
  );
const signalled = (payload) => ({
  eventTime: { seconds: 7, nanos: 5e6 },
  workflowExecutionSignaledEventAttributes: { signalName: 'message', input: { payloads: [payload] } },
});
const received = (id: string, payload = {}, name = 'message') => ({
  type: 'received',
  item: { id, name, payload, receivedAt: 1 },
});
const left = async (...runs) => unanswered(await open(sqlitePlace()), 'c', runs);

describe('a history of the last release', () => {
  it('is told from one that any release can take on', async () => {
    const [first, continued] = [recorded('bare-signals.1'), recorded('bare-signals.2')];
    const histories = [first, continued, beforeFirstTask(continued), beforeFirstTask(first)];
    const versions = await Promise.all(histories.map(async (events) => (await read(events)).version));
    expect(versions).toEqual([1, 1, 1, HISTORY_VERSION]);
  });

  it('stops the present workflow at its first line', async () => {
    await testTemporal();
    installRuntime();
    const history = { events: recorded('interruptions.1') };
    await expect(Worker.runReplayHistory({ workflowBundle }, history)).rejects.toThrow('Another release');
  });

  it('is restarted, and not acted on, if all that it holds is an old input', async () => {
    const today = await openToday(await worldAt({}));
    const { workflowService, options } = today.client;
    const [id, { namespace }, taskQueue] = [randomUUID(), options, { name: today.temporal.taskQueue }];
    // The last act of an old worker: it continues as new, with a message in the inbox.
    await today.client.start('conversation', { workflowId: workflowIdOf(id), taskQueue: taskQueue.name });
    const { taskToken } = await today.client.withDeadline(Date.now() + 30_000, () =>
      workflowService.pollWorkflowTaskQueue({ namespace, taskQueue }),
    );
    const { input } = recorded('bare-signals.2')[0].workflowExecutionStartedEventAttributes;
    const commands = [{ commandType: CONTINUE_AS_NEW, continueAsNewWorkflowExecutionCommandAttributes: { input } }];
    await workflowService.respondWorkflowTaskCompleted({ namespace, taskToken, commands });
    const continued = await today.client.getHandle(workflowIdOf(id)).describe();

    await today.startWorker();
    await today.sweepUntil(async () => (await today.said(id)).length > 0);
    expect(await today.said(id)).toEqual(['Thank you']);
    const { events } = await today.client.getHandle(workflowIdOf(id), continued.runId).fetchHistory();
    expect(events.filter((event) => event.workflowTaskCompletedEventAttributes)).toEqual([]);
  });

  it('gives a signal the id and the time that its run gave it', async () => {
    const events = recorded('bare-signals.1');
    const [carried] = signalsOf((await read(beforeFirstTask(recorded('bare-signals.2')))).inboxEvents);
    const { inbox } = await left((await read(events)).inboxEvents);
    expect(inbox).toMatchObject([{ id: carried.id, payload: { text: 'Thank you' } }]);
    expect(carried.receivedAt - inbox[0].receivedAt).toBeGreaterThanOrEqual(0);
    expect(carried.receivedAt - inbox[0].receivedAt).toBeLessThan(2000);
  });

  it('leaves what it carried unanswered until it has a reply, even if the store has been pruned', async () => {
    const continued = recorded('bare-signals.2');
    const { inbox } = await left((await read(beforeFirstTask(continued))).inboxEvents);
    expect(inbox).toMatchObject([{ payload: { text: 'Thank you' }, queued: true }]);
    expect((await left((await read(continued)).inboxEvents)).inbox).toEqual([]);
    expect((await left((await read(recorded('interruptions.1'))).inboxEvents)).inbox).toEqual([]);
  });
});

describe('the signals of a closed run', () => {
  it('are read whatever their bytes', async () => {
    const [start] = recorded('interruptions.1');
    const data = fc.oneof(
      fc.uint8Array(),
      fc.json().map(Buffer.from),
      fc.constant(Buffer.from(`${'['.repeat(9999)}${']'.repeat(9999)}`)),
    );
    const encoding = fc.constantFrom('json/plain', 'binary/plain', 'binary/null', 'unheard-of').map(Buffer.from);
    const payloads = fc.array(fc.record({ data, metadata: fc.record({ encoding }) }), { maxLength: 5 });
    const property = fc.asyncProperty(payloads, async (sent) => {
      const signals = signalsOf((await read([start, ...sent.map(signalled)])).inboxEvents);
      expect(JSON.parse(JSON.stringify(signals))).toMatchObject(sent.map(() => ({ receivedAt: 7005 })));
    });
    await fc.assert(property, { seed: 16 });
  });

  it('survive one that was sent with the wrong key', async () => {
    const [ours, theirs] = [encryptionCodec(newKey()), encryptionCodec(newKey())];
    const sent = async (codec, text) =>
      signalled((await codec.encode([defaultPayloadConverter.toPayload({ text })]))[0]);
    const events = [recorded('interruptions.1')[0], await sent(theirs, 'One'), await sent(ours, 'Two')];
    const signals = signalsOf((await read(events, [ours])).inboxEvents);
    expect(signals.map(({ payload }) => payload)).toEqual(['unreadable', { text: 'Two' }]);
  });

  it('leave out repeats, refusals and those of another store', async () => {
    const { inbox } = await left(
      [
        received('malformed'),
        received('a'),
        received('full'),
        received('b'),
        { type: 'refused', ids: ['full'] },
        { type: 'answered', id: 'a' },
        received('b'),
      ],
      [received('stop', { stamp: { store: 'another' } }, 'cancel'), received('b'), received('b', { userId: 'eve' })],
    );
    expect(inbox.map(({ id, cancelled, queued }) => [id, cancelled, queued])).toEqual([
      ['b', undefined, undefined],
      ['b', undefined, true],
    ]);
  });

  it('are stopped by a later cancel, or only the first if it says so', async () => {
    const stopped = async (payload) => {
      const { inbox } = await left([received('a'), received('b'), received('stop', payload, 'cancel'), received('c')]);
      return inbox.filter(({ cancelled }) => cancelled).map(({ id }) => id);
    };
    expect([await stopped({}), await stopped({ only: 'turn' })]).toEqual([['a', 'b'], ['a']]);
  });

  it('overflow before they outgrow the input of a workflow', async () => {
    const text = 'x'.repeat(MAX_INBOX_BYTES - 100);
    const { inbox, overflow } = await left(['a', 'b', 'c', 'd'].map((id) => received(id, { text })));
    expect([inbox.map(({ id }) => id), overflow]).toEqual([
      ['a', 'b'],
      ['c', 'd'],
    ]);
  });
});
