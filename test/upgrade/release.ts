// The last release, built from git history, so that tests have runs and a store that it really wrote.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createJiti } from 'jiti';
import { launch, type Model, ROOT, type setting } from '../support/index.js';

const COMMIT = '9c2be41';

/** False in a shallow clone or an unpacked archive. */
export const hasRelease = spawnSync('git', ['cat-file', '-e', `${COMMIT}^{commit}`], { cwd: ROOT }).status === 0;

function built(): string {
  // Inside node_modules, so that it finds this checkout's packages.
  const folder = join(ROOT, `node_modules/.errand-${COMMIT}`);
  if (existsSync(folder)) return folder;
  const scratch = mkdtempSync(`${folder}-`);
  const archive = execFileSync('git', ['archive', COMMIT], { cwd: ROOT, maxBuffer: 2 ** 26 });
  execFileSync('tar', ['-x'], { cwd: scratch, input: archive });
  // Its chat page needs a package that this checkout no longer has, and no test opens that page.
  writeFileSync(join(scratch, 'scripts/build-page.js'), 'export function buildPage() {}');
  execFileSync(process.execPath, ['scripts/build.js'], { cwd: scratch });
  renameSync(scratch, folder);
  return folder;
}

/** The release's worker as a process, and its store and client in this one. */
export async function startRelease(world: Awaited<ReturnType<typeof setting>>) {
  const dist = join(built(), 'dist');
  const load = (file: string) => import(/* @vite-ignore */ pathToFileURL(join(dist, file)).href);
  const [{ openStore }, { connect, temporalSettings }] = await Promise.all([
    load('store/open.js'),
    load('client/index.js'),
  ]);
  const store = await openStore({ dataDir: world.dataDir, url: world.env.ERRAND_STORE });
  const temporal = temporalSettings(world.env);
  const client = await connect({ store, temporal });
  world.owned({ stop: () => client.close().then(store.close) });

  // Today's scripted model is stricter, and would refuse the release's requests.
  const { startModel } = await createJiti(import.meta.url).import<{ startModel(): Promise<Model> }>(
    join(built(), 'test/support/model.ts'),
  );
  const model = world.owned(await startModel());
  world.write('errand.json', { ...world.written, model: { name: 'scripted', baseUrl: model.baseUrl } });
  const worker = launch(['worker'], { cwd: world.dir, env: world.env, script: join(dist, 'cli/main.js') });
  world.owned({ stop: () => worker.kill() });
  await worker.printed(/task queue/);
  return { store, temporal, client, worker, model };
}
