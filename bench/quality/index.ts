// Measures Errand on public data. The method is in docs/quality.md.
import { resolve } from 'node:path';
import { Option, program } from 'commander';
import { UsageError } from '../../support/errors.js';
import { bfcl } from './bfcl.js';
import { consent } from './consent.js';
import type { Row } from './data.js';
import { policy, retail } from './retail/index.js';
import { buerokratt, clinc } from './routing.js';
import { sgd } from './sgd.js';
import { shortlist } from './shortlist.js';
import { run as values } from './values.js';
import { workshop } from './workshop.js';

type Run = (dataFolder: string, liveModel?: string) => Promise<Row[]>;

const RUNS = { values, buerokratt, clinc, shortlist, bfcl, sgd, consent, retail, policy, workshop } satisfies Record<
  string,
  Run
>;
type Name = keyof typeof RUNS;
const NAMES = Object.keys(RUNS) as Name[];

async function measure(folder: string, { model, only }: { model?: string; only?: Name[] }) {
  console.log('| data | measure | value |\n| --- | --- | --- |');
  for (const name of only ?? (model ? (['bfcl', 'sgd'] as const) : NAMES)) {
    const run: Run = RUNS[name];
    const rows = await run(resolve(folder), model);
    for (const { data, measure, value } of rows) console.log(`| ${data} | ${measure} | ${value} |`);
  }
}

program
  .name('npm run quality --')
  .description(
    'Prints a table of figures, and on standard error a JSON line for each dialogue or call that went wrong.',
  )
  .argument('<data-folder>')
  .option('--model <name>', 'run bfcl and sgd with this model, at OPENAI_BASE_URL with OPENAI_API_KEY')
  .addOption(new Option('--only <runs...>', 'run only these').choices(NAMES))
  .action(measure)
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof UsageError) program.error(error.message);
    throw error;
  });
