// npm run bench [-- SUITE [PART]]. The figures and their method are in docs/performance.md.
import { cpus, totalmem } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { HEAP_FLAG } from '../../cli/worker.js';
import { burst, compare } from './compare.js';
import { PEER_SETTINGS } from './contestants.js';
import { costs } from './costs.js';
import { growth, open } from './growth.js';
import { policy } from './policy.js';
import { start } from './start.js';
import { wide } from './wide.js';
import { startWorld, type World } from './world.js';

const SUITES: Record<string, (world: World, only?: string) => Promise<void>> = {
  compare: (world, only) => compare(world, ['local activities'], only),
  settings: (world, only) => compare(world, PEER_SETTINGS, only),
  alone: (world, only) => compare(world, [], only),
  burst,
  costs,
  growth,
  open,
  policy,
  start,
  wide,
};

const [name = 'compare', only] = process.argv.slice(2);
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
const world = await startWorld();
try {
  await suite(world, only);
} finally {
  await world.stop();
}
