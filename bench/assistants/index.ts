// npm run bench:assistants. What 50 assistants cost one worker; the figures are in docs/configuration.md.
import { cpus, loadavg } from 'node:os';
import { calls, says, stageApart } from '../../test/support/index.js';
import { documentOf } from '../quality/catalog.js';
import { median, peakMegabytes, printTable, timed, typical } from '../speed/measure.js';
import { startWorld } from '../speed/world.js';

const ASSISTANTS = 50;
const OPERATIONS = 200;
const STARTS = 3;

const parameters = { type: 'object', properties: { id: { type: 'string' }, note: { type: 'string' } } };
const large = documentOf(
  Array.from({ length: OPERATIONS }, (_, n) => ({
    name: `change${n}`,
    description: `Changes thing ${n}.`,
    parameters,
  })),
);

const world = await startWorld();
const { model, shop } = world;
model.when('Where', calls('getOrder', { orderId: 'A-1001' }), says('It is packed.'));

const toolsWith = (token: string) =>
  ['./shop.json', './large.json'].map((openapi) => ({ openapi, baseUrl: shop.url, headers: { 'x-key': token } }));

/** `ownOf` gives an assistant's keys besides its instructions. */
async function measure(count: number, ownOf: (name: string) => object) {
  const names = Array.from({ length: count - 1 }, (_, n) => `brand-${n}`);
  const assistants = Object.fromEntries(
    names.map((name) => [name, { instructions: `You are ${name}.`, ...ownOf(name) }]),
  );
  const config = { tools: toolsWith('top'), assistants };
  const errand = await stageApart({ model, shop, config, files: { 'large.json': large } });
  try {
    let { worker } = errand;
    const starts: number[] = [];
    for (let run = 0; run < STARTS; run++) {
      await worker.kill('SIGTERM');
      starts.push(await timed(async () => (worker = await errand.startWorker())));
    }
    const atStart = peakMegabytes(worker.pid);
    async function turn(run: number) {
      const reply = await errand.chat({ assistant: names[run % count] }).say('Where is order A-1001?');
      if (reply.calls[0]?.status !== 'ok') throw new Error(`The read did not succeed: ${JSON.stringify(reply)}`);
    }
    const [first, later] = [await typical(ASSISTANTS, turn), await typical(ASSISTANTS, turn)];
    return [median(starts), atStart, peakMegabytes(worker.pid), first, later];
  } finally {
    await errand.stop();
  }
}

try {
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}\n`);
  printTable(
    ['assistants', 'start, ms', 'MB at start', 'MB at the end', 'first 50 turns, ms', 'next 50, ms'],
    [
      ['1', ...(await measure(1, () => ({})))],
      [`${ASSISTANTS}, same tools`, ...(await measure(ASSISTANTS, () => ({})))],
      [`${ASSISTANTS}, own credentials`, ...(await measure(ASSISTANTS, (name) => ({ tools: toolsWith(name) })))],
    ],
  );
} finally {
  await world.stop();
}
