// One Temporal server, one scripted model and one shop, shared by all that a benchmark compares.
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { startTemporal } from '../../cli/temporal/start.js';
import { makeFolder, startModel, startShop } from '../../test/support/index.js';
import { direct } from './dialogues.js';

export async function startWorld() {
  const folder = makeFolder({});
  const server = await startTemporal({ database: join(folder.dir, 'temporal.db') });
  process.env.ERRAND_TEST_TEMPORAL = server.address;
  const [model, shop] = await Promise.all([startModel({ record: false, strict: false }), startShop({ record: false })]);
  const connection = await Connection.connect({ address: server.address });
  return {
    address: server.address,
    model,
    shop,
    script: direct(model),
    temporal: new Client({ connection }),
    async stop() {
      await Promise.all([connection.close(), model.stop(), shop.stop(), server.stop()]);
      folder.remove();
    },
  };
}

export type World = Awaited<ReturnType<typeof startWorld>>;
