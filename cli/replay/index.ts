// `errand export` and `errand replay`. Their bodies are imported on use, so that `errand --help` stays quick.

import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ReplayOptions } from '../../replay/options.js';
import { count, lazily } from '../command.js';

/** 1 says that conversations differ, so a replay that could not be made must not end with it. */
const BAD_INPUT = 2;
const MAX_CONCURRENCY = 100;

export function addReplayCommands(program: Command): void {
  program
    .command('export [ids...]')
    .description('print conversations in the replay format (default: all of them)')
    .option('--since <duration>', 'only those active in the last 30m, 1h, 7d, …')
    .option('--assistant <name>', "only this assistant's")
    .option('--sample <number>', 'only this many, drawn at random', count)
    .action(lazily(async () => (await import('./export.js')).exportConversations));

  const source = (flags: string, description: string) =>
    new Option(flags, description).choices(['recorded', 'live']).default('recorded');
  const ofFiles = ['concurrency', 'budgetUsd', 'maxDiff', 'failOnReworded', 'resume', 'report', 'junit'];

  program
    .command('replay [file]')
    .description('run conversations against this configuration, with no effect on the world, and show what differs')
    .addOption(source('--model <source>', "where the model's responses come from"))
    .addOption(source('--tools <source>', 'where the results of reads come from; a write is never sent'))
    .option('--concurrency <number>', 'conversations at a time (default: 8, or 4 with anything live)', concurrency)
    .option('--budget-usd <amount>', 'stop once the live model has cost this much', amount)
    .option('--max-diff <tolerance>', 'pass if at most this many conversations differ, such as 2% or 5', tolerance)
    .option('--fail-on-reworded', 'count a reply in other words as a difference')
    .option('--resume', 'carry on an interrupted replay of the same file, sources and configuration')
    .option('--json', 'print JSON')
    .option('--report <file>', 'write an HTML report')
    .option('--junit <file>', 'write a JUnit report')
    .addOption(new Option('--histories', "check open conversations' histories against this code").conflicts(ofFiles))
    .exitOverride(({ exitCode }) => process.exit(exitCode && BAD_INPUT))
    .action(
      lazily(async () => async (context, file: string | undefined, options: ReplayOptions) => {
        process.exitCode = BAD_INPUT;
        const { replay } = await import('./replay.js');
        process.exitCode = await replay(context, file, options);
      }),
    );
}

function concurrency(text: string): number {
  if (count(text) > MAX_CONCURRENCY) throw new InvalidArgumentError(`Give at most ${MAX_CONCURRENCY}.`);
  return Number(text);
}

function amount(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('Give an amount above 0, such as 2.50.');
  return Number(text);
}

function tolerance(text: string): ReplayOptions['maxDiff'] {
  if (/^\d+$/.test(text)) return { count: Number(text) };
  const percent = /^\d+(\.\d+)? ?%$/.test(text) ? Number.parseFloat(text) : Number.NaN;
  if (percent <= 100) return { percent };
  throw new InvalidArgumentError('Give a share such as 2%, or a whole number of conversations.');
}
