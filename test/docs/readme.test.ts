// The README's commands, run by a shell against the bundled example. Only its port and Temporal's settings differ.
import { exec } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { findTemporal } from '../../cli/temporal/find.js';
import { launch, ROOT, setting } from '../support/index.js';
import { patternOf, snippetsIn, typedIn } from './pages.js';

const lines = snippetsIn('README.md', 'sh').flatMap((text) => text.replaceAll('\\\n', ' ').split('\n'));
const lineOf = (start) => lines.find((line) => line.startsWith(start));

let world: Awaited<ReturnType<typeof setting>>;
let url: string;
beforeAll(async () => {
  world = await setting();
  const { dir: cwd, env, owned } = world;
  const example = launch(['--port', '0'], { cwd, env, script: join(ROOT, 'examples/workshop/start.js') });
  owned({ stop: example.kill });
  [, url] = await example.printed(/Chat and API +(\S+)/);
});
afterAll(() => world.stop());

async function run(line) {
  const { TEMPORAL_ADDRESS, TEMPORAL_TASK_QUEUE } = world.env;
  const PATH = [dirname(await findTemporal()), process.env.PATH].join(delimiter);
  const here = line
    .replace('http://127.0.0.1:8080', url)
    // Other tests on this Temporal server have conversations of those names.
    .replace('/demo/', '/readme/')
    .replace('conversation:c1', 'conversation:readme-signal')
    .replace('--task-queue errand', `--task-queue ${TEMPORAL_TASK_QUEUE}`);
  return (await promisify(exec)(here, { env: { PATH, HOME: world.dir, TEMPORAL_ADDRESS } })).stdout;
}

it('gets an answer with its curl line', async () => {
  expect(JSON.parse(await run(lineOf('curl'))).text).toContain('is ready to collect');
});

it('gets an answer with nothing but the temporal program', async () => {
  await run(lineOf('temporal workflow signal-with-start'));
  await expect
    .poll(() => run(lineOf('temporal workflow query')), { timeout: 30_000, interval: 250 })
    .toContain('09:00 to 18:00');
});

it('has the dialogue that it shows', async () => {
  const [shown] = snippetsIn('README.md', 'text');
  const { stdout } = await launch(['chat'], { cwd: world.dir, env: world.env, input: typedIn(shown) }).ended;
  expect(stdout.trim()).toMatch(patternOf(shown));
});
