import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { connect, temporalSettings } from '../../client/index.js';
import { openStore } from '../../store/open.js';
import { parseConfig } from '../../support/load-config.js';
import { startWorker } from '../../workers/index.js';
import { chatWith } from '../support/chat.js';
import { eventually, setting } from '../support/index.js';
import { bareSender, hangsOnRetry, heldOrder } from './support.js';

let world: Awaited<ReturnType<typeof setting>>;
let id: string;
beforeEach(async () => {
  id = randomUUID();
  world = await setting();
});
afterEach(() => world.stop());

/** The store in this folder, and a client of the test's conversation on it. */
async function on(folder: string) {
  const temporal = temporalSettings(world.env);
  const store = await openStore({ dataDir: join(world.dir, folder) });
  const client = await connect({ store, temporal });
  world.owned({ stop: () => client.close().then(store.close) });
  const config = parseConfig(world.written, world.dir, world.env);
  return {
    client,
    store,
    chat: chatWith(client, {}, id),
    bare: await bareSender({ ...world, store, temporal }),
    startWorker: async () => world.owned(await startWorker({ config, store, temporal })),
  };
}

function backUp() {
  mkdirSync(join(world.dir, 'backup'));
  const db = new Sqlite(join(world.dir, 'live/errand.db'));
  db.exec(`vacuum into '${join(world.dir, 'backup/errand.db')}'`);
  db.close();
}

it('leaves the work of another store alone, says why, and lets the right worker do it', async () => {
  const [live, wrong] = [await on('live'), await on('wrong')];
  const stray = await wrong.startWorker();
  const reply = live.chat.say('Hello');
  const failure = await eventually(
    async () => (await live.bare.workflow(id).describe()).raw.pendingActivities?.[0]?.lastFailure,
  );
  expect(failure.message).toContain('wrong store');
  expect([await wrong.chat.state(), world.model.requests]).toEqual([undefined, []]);

  await stray.stop();
  await live.startWorker();
  expect((await reply).kind).toBe('answer');
});

it('voids a waiting write on a store that is behind, and goes on', async () => {
  const order = heldOrder(world, 'bell');
  const live = await on('live');
  const worker = await live.startWorker();
  await live.chat.say('Hello');
  backUp();
  const waiting = await live.chat.say('Buy a bell');
  await worker.stop();

  const restored = await on('backup');
  await restored.startWorker();
  const { callId } = waiting.pending[0];
  expect(await restored.chat.say('yes')).toMatchObject({ calls: [{ callId, status: 'skipped' }], pending: [] });
  expect(order.received()).toEqual([]);
  expect((await restored.chat.say('Hello')).kind).toBe('answer');
});

it('calls a write unknown, and does not repeat it, when the restored store has lost its turn', async () => {
  const order = heldOrder(world, 'lamp');
  order.release();
  const live = await on('live');
  const worker = await live.startWorker();
  await live.chat.say('Buy a lamp');
  backUp();
  world.model.next(...hangsOnRetry());
  await live.client.post(id, { id: 'yes', text: 'yes' });
  await eventually(() => world.model.requests.length === 3);
  await worker.stop();

  const restored = await on('backup');
  await restored.startWorker();
  expect(await restored.bare.replyTo(id, 'yes')).toMatchObject({ calls: [{ status: 'unknown' }], pending: [] });
  expect((await restored.chat.say('Buy a lamp')).calls).toMatchObject([{ status: 'denied' }]);
  expect(order.received()).toHaveLength(1);
});
