// npm run bench [-- SUITE [PART]]. The figures and their method are in docs/performance.md.
import { cpus, totalmem } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { HEAP_FLAG } from '../../cli/worker.js';
import { costs } from './costs.js';
import { growth, open } from './growth.js';
import { instant } from './instant.js';
import { policy } from './policy.js';
import { slow } from './slow.js';
import { start } from './start.js';
import { wide } from './wide.js';
import { startWorld, type World } from './world.js';

const inWorld =
  (suite: (world: World, only?: string) => Promise<void>) =>
  async ([only]: string[]) => {
    const world = await startWorld();
    await suite(world, only).finally(world.stop);
  };

const SUITES: Record<string, (parts: string[]) => Promise<void>> = {
  slow,
  instant: inWorld((world, only) => instant(world, ['local activities', 'tuned, local'], only)),
  alone: inWorld((world, only) => instant(world, [], only)),
  costs: inWorld(costs),
  growth: inWorld(growth),
  open: inWorld(open),
  policy: inWorld(policy),
  start: inWorld(start),
  wide: inWorld(wide),
};

const [name = 'slow', ...parts] = process.argv.slice(2);
const suite = SUITES[name];
if (!suite) {
  console.error(`There is no suite "${name}". There are: ${Object.keys(SUITES).join(', ')}.`);
  process.exit(2);
}

console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}\n`,
);
// This process plays the model and the shop, so its own collections would count as every contestant's overhead.
setFlagsFromString(HEAP_FLAG);
await suite(parts);
