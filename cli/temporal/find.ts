import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, UsageError } from '../../support/errors.js';

/** Of the Temporal CLI. It holds the same server and UI as docker-compose.yml. */
const VERSION = '1.7.0';
const RELEASES = 'https://github.com/temporalio/cli/releases/download';
/** The SHA-256 of conda-forge's package, by platform. Elsewhere conda checks it against the channel's index. */
const CONDA_CHECKSUMS: Record<string, string> = {
  'linux-x64': 'e9f74c86435a94c29c3dd4118c68743d0e6ab871fb58a1413899a79a3b97eb72',
};

const run = promisify(execFile);
const WINDOWS = process.platform === 'win32';
const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;
const executable = (name: string) => (WINDOWS ? `${name}.exe` : name);

export interface FindOptions {
  env?: NodeJS.ProcessEnv;
  /** Told before anything slow is done. */
  say?: (line: string) => void;
}

/** The path of the Temporal program: on PATH, else a cached copy, which is installed if there is none. */
export async function findTemporal({ env = process.env, say = console.error }: FindOptions = {}): Promise<string> {
  const found = installedTemporal(env);
  if (found) return found;

  const cache = cacheOf(env);
  say(`Installing the Temporal program into ${cache}. This happens once.`);
  const failures: string[] = [];
  for (const install of [download, installWithConda]) {
    try {
      await mkdir(cache, { recursive: true });
      await install(cache, env);
      const installed = installedTemporal(env);
      if (installed) return installed;
    } catch (error) {
      failures.push(messageOf(error).split('\n')[0] ?? '');
    }
  }
  throw new UsageError(
    `Cannot install Temporal (${failures.join('; ')}). Put the "temporal" program on PATH ` +
      '(https://docs.temporal.io/cli), or set TEMPORAL_ADDRESS to a running server.',
  );
}

export function installedTemporal(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const cache = cacheOf(env);
  return findProgram('temporal', [...pathOf(env), cache, join(cache, 'conda/bin'), join(cache, 'conda/Library/bin')]);
}

const cacheOf = (env: NodeJS.ProcessEnv) => join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'errand');
const pathOf = (env: NodeJS.ProcessEnv) => env.PATH?.split(delimiter).filter(Boolean) ?? [];

const findProgram = (name: string, folders: string[]) =>
  folders.map((folder) => join(folder, executable(name))).find(isRunnable);

function isRunnable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

async function download(cache: string, env: NodeJS.ProcessEnv): Promise<void> {
  const release = `${(env.ERRAND_TEMPORAL_DOWNLOAD || RELEASES).replace(/\/$/, '')}/v${VERSION}`;
  const platform = `${WINDOWS ? 'windows' : process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const file = `temporal_cli_${VERSION}_${platform}.tar.gz`;
  const checksums = (await bytesAt(`${release}/checksums.txt`)).toString();
  const archive = await bytesAt(`${release}/${file}`);
  if (!checksums.includes(`${hash('sha256', archive)}  ${file}`)) {
    throw new Error(`${file} does not match the release's checksum`);
  }

  // Unpacked aside and tried first, so that a program that does not run never passes for a cached copy.
  const scratch = await mkdtemp(join(cache, 'download-'));
  const name = executable('temporal');
  try {
    await writeFile(join(scratch, 'archive'), archive);
    await run('tar', ['-xf', 'archive', name], { cwd: scratch });
    await run(join(scratch, name), ['--version']);
    await rename(join(scratch, name), join(cache, name));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function bytesAt(address: string): Promise<Buffer> {
  const { host } = new URL(address);
  const response = await fetch(address, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) }).catch(
    (cause: unknown) => {
      throw new Error(`${host} cannot be reached`, { cause });
    },
  );
  if (!response.ok) throw new Error(`${host} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

async function installWithConda(cache: string, env: NodeJS.ProcessEnv): Promise<void> {
  const conda = ['micromamba', 'mamba', 'conda'].map((name) => findProgram(name, pathOf(env))).find(Boolean);
  if (!conda) throw new Error('micromamba, mamba and conda are not on PATH');
  const prefix = join(cache, 'conda');
  // Conda refuses the remains of an installation that was interrupted.
  if (existsSync(prefix)) await rm(prefix, { recursive: true });
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const checksum = CONDA_CHECKSUMS[`${process.platform}-${process.arch}`];
  const wanted = `temporalio-cli=${VERSION}${checksum ? `[sha256=${checksum}]` : ''}`;
  await run(conda, ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, wanted], { env });
}
