import { expect, it, onTestFinished } from 'vitest';
import { openStore } from '../../store/open.js';
import { calls, setting } from '../support/index.js';
import { hasRelease, startRelease } from '../upgrade/release.js';

it.skipIf(!hasRelease)('gives all that the last release stored to the top level', { timeout: 180_000 }, async () => {
  // The shop has no such route, so the push stays in the outbox.
  const world = await setting({
    config: ({ shop }) => ({ memory: true, channels: { sms: { secret: 'c2VjcmV0', url: `${shop.url}/nowhere` } } }),
  });
  onTestFinished(world.stop);
  const release = await startRelease(world);
  release.model.next(calls('remember', { note: 'Rides a tandem.' }));
  await release.client.send('tandem', {
    text: 'I ride a tandem',
    userId: 'bo',
    replyTo: { channel: 'sms', address: '1' },
  });
  await release.store.pauses.set('getOrder', true);
  await release.worker.kill('SIGTERM');

  const store = await openStore({ dataDir: world.dataDir });
  world.owned({ stop: store.close });
  // The note is known by its old hash, so it is not added again.
  await store.memory.add('bo', { text: 'Rides a tandem.', conversationId: 'tandem' });
  const holdingsOf = async (assistant) => {
    const { memory, pauses, outbox, conversations } = store.scopedTo(assistant);
    const listed = await conversations.list({ assistant, limit: 9 });
    return [listed.length, await memory.of('bo', 9), await pauses.all(), (await outbox.nextDue('sms')) !== undefined];
  };
  expect(await holdingsOf('errand')).toEqual([1, ['Rides a tandem.'], ['getOrder'], true]);
  expect(await holdingsOf('north')).toEqual([0, [], [], false]);
});
