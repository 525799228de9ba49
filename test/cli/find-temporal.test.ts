import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { findTemporal } from '../../cli/temporal/find.js';
import { makeFolder, serve } from '../support/index.js';

/** A machine with an empty PATH and cache, and a download site that has true checksums, and answers for an archive as `answer` does. */
async function machine(answer) {
  const folder = makeFolder();
  const program = (name, script = '') => {
    const path = folder.write(name, `#!/bin/sh\nPATH=/bin:/usr/bin\n${script}\n`);
    chmodSync(path, 0o755);
    return path;
  };
  program('release/temporal');
  const archive = execFileSync('tar', ['-cz', '-C', join(folder.dir, 'release'), 'temporal']);
  const asked = [];
  const site = await serve((request, response) => {
    asked.push(request.url);
    if (!request.url.endsWith('checksums.txt')) return answer(response, archive);
    const platforms = ['linux_amd64', 'linux_arm64', 'darwin_amd64', 'darwin_arm64'];
    response.end(platforms.map((each) => `${hash('sha256', archive)}  temporal_cli_1.7.0_${each}.tar.gz\n`).join(''));
  });
  onTestFinished(() => site.stop().then(folder.remove));
  const env = { PATH: join(folder.dir, 'bin'), XDG_CACHE_HOME: folder.dir, ERRAND_TEMPORAL_DOWNLOAD: site.url };
  mkdirSync(env.PATH);
  return { program, asked, cache: join(folder.dir, 'errand'), find: () => findTemporal({ env, say: () => {} }) };
}

it('prefers the program on PATH', async () => {
  const { program, asked, find } = await machine((response) => response.end());
  const path = program('bin/temporal');
  expect(await find()).toBe(path);
  expect(asked).toEqual([]);
});

it('downloads once, and then uses the cached copy', async () => {
  const { asked, cache, find } = await machine((response, archive) => response.end(archive));
  expect([await find(), await find()]).toEqual([join(cache, 'temporal'), join(cache, 'temporal')]);
  expect(asked).toEqual(['/v1.7.0/checksums.txt', expect.stringMatching(/^\/v1.7.0\/temporal_cli_1.7.0_\w+.tar.gz$/)]);
});

it('falls back on conda-forge', async () => {
  const { program, cache, find } = await machine((response) => response.writeHead(403).end());
  program('bin/mamba', 'mkdir -p "$5/bin"; echo "$@" > "$5/bin/temporal"; chmod +x "$5/bin/temporal"');
  const path = await find();
  expect(path).toBe(join(cache, 'conda/bin/temporal'));
  expect(readFileSync(path, 'utf8')).toContain('--channel conda-forge temporalio-cli=1.7.0');
});

it('keeps nothing of a download that fails its checksum, and says how to install it', async () => {
  const { cache, find } = await machine((response, archive) =>
    response.end(Buffer.concat([archive, Buffer.alloc(512)])),
  );
  await expect(find()).rejects.toThrow(/checksum.*Put the "temporal" program on PATH .* or set TEMPORAL_ADDRESS/);
  expect(readdirSync(cache)).toEqual([]);
});
