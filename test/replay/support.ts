import { onTestFinished } from 'vitest';
import { type StageOptions, setting, stage } from '../support/index.js';

export const LIVE = ['--model', 'live', '--tools', 'live'];

export const linesOf = (conversations: unknown[]) => conversations.map((each) => JSON.stringify(each)).join('\n');

export const parsed = (jsonl: string) =>
  jsonl
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** `replay` writes conversations to a file, replays it, and gives the exit code with the JSON output. */
function withReplay<World extends Awaited<ReturnType<typeof setting>>>(world: World) {
  onTestFinished(world.stop);
  async function replay(conversations: unknown[], ...options: string[]) {
    world.write('batch.jsonl', linesOf(conversations));
    const { code, stdout, stderr } = await world.run('replay', 'batch.jsonl', '--json', ...options);
    if (!stdout) throw new Error(stderr);
    return { code, stderr, ...JSON.parse(stdout) };
  }
  return { ...world, replay };
}

/** With a worker, to record conversations. */
export async function running(options?: StageOptions) {
  const errand = withReplay(await stage(options));
  return { ...errand, exported: async (...args: string[]) => parsed((await errand.run('export', ...args)).stdout) };
}

export const idle = async (options?: StageOptions) => withReplay(await setting(options));
