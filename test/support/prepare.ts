// What a running Errand needs: a current build (for the workflow bundle and the program) and a Temporal server.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startTemporal } from '../../cli/temporal/start.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export async function buildIfStale(): Promise<void> {
  const changedAt = (path: string): number => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
    return Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => changedAt(join(path, name))));
  };
  const sources: string[] = JSON.parse(readFileSync(join(ROOT, 'tsconfig.build.json'), 'utf8')).include;
  const builtAt = changedAt(join(ROOT, 'dist/workflow-bundle.js'));
  if (sources.every((source) => changedAt(join(ROOT, source)) < builtAt)) return;
  await promisify(execFile)(process.execPath, ['scripts/build.js'], { cwd: ROOT });
}

/** Resolves once dist/ is current. Under vitest, one process builds for all test files. */
export const built = (setup = process.env.ERRAND_TEST_SETUP) => (setup ? testTemporal({ setup }) : buildIfStale());

/**
 * Builds, and gives a Temporal server: under vitest the one that all test files share, else the one at
 * `ERRAND_TEST_TEMPORAL`, else a new one. `stop` ends only a new one.
 */
export async function testTemporal({ setup = process.env.ERRAND_TEST_SETUP } = {}) {
  const given = process.env.ERRAND_TEST_TEMPORAL;
  const borrowed = (address: string) => ({ address, stop: async () => {} });
  if (setup) {
    const response = await fetch(setup);
    if (!response.ok) throw new Error(await response.text());
    return borrowed(await response.text());
  }
  const [server] = await Promise.all([given ? borrowed(given) : startTemporal(), buildIfStale()]);
  return server;
}
