// `npm run chaos`: see docs/guarantees.md. Exits with 1 if a promise was broken.
import { Command, InvalidArgumentError } from 'commander';
import { interrupted } from '../../cli/interrupt.js';
import { buildIfStale } from '../../test/support/prepare.js';
import { type ChaosOptions, runChaos } from './run.js';

const MAX_SHOWN = 40;

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

async function chaos(options: ChaosOptions): Promise<void> {
  await buildIfStale();
  const early = new AbortController();
  void interrupted().then(() => early.abort(new Error('The run was interrupted.')));
  console.log(`Seed ${options.seed}, on ${options.postgres ? 'Postgres' : 'SQLite'}.`);
  const began = performance.now();
  const seconds = () => Math.round((performance.now() - began) / 1000);
  const { violations, ...figures } = await runChaos({
    ...options,
    onFault(number, kind) {
      early.signal.throwIfAborted();
      console.error(`${seconds()} s: fault ${number}, ${kind}`);
    },
  });

  for (const [title, counts] of Object.entries(figures)) {
    console.log(`\n${title}`);
    for (const [name, value] of Object.entries(counts)) console.log(`${String(value).padStart(7)}  ${name}`);
  }
  console.log(
    [
      '',
      ...violations.slice(0, MAX_SHOWN),
      `${violations.length} violations after ${options.faults} faults in ${seconds()} s`,
    ].join('\n'),
  );
  if (violations.length > 0) process.exitCode = 1;
}

await new Command('npm run chaos --')
  .option('--seed <n>', 'decides the faults and what each user does', count, 1)
  .option('--conversations <n>', 'how many users talk', count, 200)
  .option('--faults <n>', 'how many faults strike', count, 100)
  .option('--postgres', 'two gateways on a throwaway Postgres, which crashes too')
  .option('--without-claim', "run a copy of the build that ignores a dead worker's claim, to see the run fail")
  .action(chaos)
  .parseAsync();
