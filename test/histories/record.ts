// Records the history of each scenario that has none yet: npx jiti test/histories/record.ts
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { workflowIdOf } from '../../protocol/names.js';
import { ROOT, stage, testTemporal } from '../support/index.js';
import { scenarios } from './scenarios.js';

const folder = join(ROOT, 'test/histories/recorded');
/** These tell of the machine that recorded, and play no part in a replay. */
const NEUTRAL = new Map<string, unknown>([
  ['identity', 'recorder'],
  ['stackTrace', ''],
  ['taskQueue', { name: 'errand' }],
]);

mkdirSync(folder, { recursive: true });
const server = await testTemporal();
process.env.ERRAND_TEST_TEMPORAL = server.address;
const connection = await Connection.connect({ address: server.address });
const temporal = new Client({ connection });

for (const [name, { config, play }] of Object.entries(scenarios)) {
  if (readdirSync(folder).some((file) => file.startsWith(`${name}.`))) continue;
  const errand = await stage({ config });
  await play(errand, errand.chat({}, name), temporal);
  // A reply is out before its workflow task is recorded.
  await sleep(2000);
  const runs = [];
  for await (const run of temporal.workflow.list({ query: `WorkflowId = '${workflowIdOf(name)}'` })) runs.push(run);
  for (const [index, { workflowId, runId }] of runs.sort((a, b) => +a.startTime - +b.startTime).entries()) {
    const history = JSON.parse(historyToJSON(await temporal.workflow.getHandle(workflowId, runId).fetchHistory()));
    const text = JSON.stringify(history, (key, value) => NEUTRAL.get(key) ?? value);
    writeFileSync(join(folder, `${name}.${index + 1}.json`), `${text}\n`);
  }
  await errand.stop();
  console.log(`Recorded ${name}.`);
}
await connection.close();
await server.stop();
