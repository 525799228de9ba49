// `errand replay`: checks the file, runs the batch, and reports.

import { existsSync } from 'node:fs';
import { appendFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { requirePrices } from '../../activities/proposers/model/index.js';
import { configsOf } from '../../protocol/config/assistants.js';
import { Ledger } from '../../replay/ledger.js';
import { withSharedLimits } from '../../replay/limits.js';
import type { ReplayOptions } from '../../replay/options.js';
import { differs, withRewordings } from '../../replay/outcome.js';
import { checkFile, readScripts } from '../../replay/read.js';
import { jsonOutput, textOutput } from '../../replay/report/console.js';
import { reportOf } from '../../replay/report/html.js';
import { junitOf } from '../../replay/report/junit.js';
import { summarise } from '../../replay/report/summary.js';
import { printAll } from '../../replay/report/text.js';
import { messageOf, UsageError } from '../../support/errors.js';
import { hashOf } from '../../support/hash.js';
import { log } from '../../support/log.js';
import type { Context } from '../context.js';
import { makeDataDir } from '../data-dir.js';
import { runBatch } from './batch.js';
import { checkHistories } from './histories.js';
import { showProgress } from './progress.js';

const EXIT = { same: 0, differs: 1, modelDown: 2, interrupted: 130 };

/** Gives the exit code. */
export async function replay(context: Context, file: string | undefined, options: ReplayOptions): Promise<number> {
  // A worker warns of each call that fails, and here most such failures are recorded ones.
  if (!process.env.ERRAND_LOG_LEVEL) log.level = 'error';
  if (Boolean(file) === Boolean(options.histories)) throw new UsageError('Give a file to replay, or else --histories.');
  if (!file) return (await checkHistories(context, options)) ? EXIT.same : EXIT.differs;

  const { total, hash } = await checkFile(file);
  const config = await context.config();
  for (const { model } of configsOf(config)) {
    if (model && options.budgetUsd && options.model === 'live') requirePrices(model, '--budget-usd');
  }
  for (const path of [options.report, options.junit]) if (path) await requirePlace(path, file);

  const sources = { model: options.model, tools: options.tools };
  const key = hashOf([
    hash,
    sources,
    JSON.stringify(config, (_, value) => (isCode(value) ? String(value) : value)),
  ]).slice(0, 12);
  const folder = join(context.dataDir, 'replay');
  await makeDataDir(context.dataDir);
  await mkdir(folder, { recursive: true });
  const ledger = await Ledger.open(join(folder, `${key}.jsonl`), options);
  context.defer(() => ledger.close());
  if (options.resume) console.error(`${ledger.count} of ${total} conversations were finished before.`);

  const progress = showProgress(total, ledger.count);
  const ending = await runBatch(context, {
    ...options,
    folder,
    key,
    sources,
    concurrency: options.concurrency ?? (Object.values(sources).includes('live') ? 4 : 8),
    lines: readScripts(file, (line) => ledger.has(line)),
    onOutcome(outcome) {
      ledger.add(outcome);
      progress.advance(differs(outcome));
    },
  }).finally(progress.clear);
  if (ending === 'interrupted') {
    console.error(`Interrupted after ${ledger.count} of ${total} conversations. --resume carries on.`);
    return EXIT.interrupted;
  }

  const outcomes = withRewordings(await withSharedLimits(ledger), { fail: options.failOnReworded });
  const summary = await summarise(outcomes, { ...options, file, total, sources });
  await printAll(options.json ? jsonOutput(summary, outcomes) : textOutput(summary));
  if (options.junit) await writeFile(options.junit, junitOf(summary, outcomes));
  if (options.report) await writeFile(options.report, await reportOf(summary, outcomes));
  if (summary.unfinished === 0) await ledger.remove();
  if (summary.unanswered > 0) return EXIT.modelDown;
  return summary.passed ? EXIT.same : EXIT.differs;
}

const isCode = (value: unknown) => typeof value === 'function' || value instanceof RegExp;

/** Finds out now, and not after the batch, that a report cannot be written. */
async function requirePlace(path: string, input: string): Promise<void> {
  if (resolve(path) === resolve(input))
    throw new UsageError(`A report would overwrite ${input}. Give it another name.`);
  try {
    await mkdir(dirname(path), { recursive: true });
    // An earlier report must outlast a run that is interrupted, and no empty one may pass for a result.
    const existed = existsSync(path);
    await appendFile(path, '');
    if (!existed) await rm(path);
  } catch (cause) {
    throw new UsageError(`Cannot write ${path}: ${messageOf(cause)}`, { cause });
  }
}
