import { cpSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../test/support/index.js';

/** Only an idempotent write may be sent again after its sender died. Without this test, every write is. */
const GUARD = 'tool?.settings.idempotent && await clear(';

/** Copies the build into `dir`, where a dead worker's claim no longer stops a second send. Gives the path of the copy's program. */
export function buildWithoutClaim(dir: string): string {
  for (const part of ['dist', 'package.json']) cpSync(join(ROOT, part), join(dir, part), { recursive: true });
  symlinkSync(realpathSync(join(ROOT, 'node_modules')), join(dir, 'node_modules'));
  const path = join(dir, 'dist/activities/calls/write.js');
  const code = readFileSync(path, 'utf8');
  if (!code.includes(GUARD)) throw new Error(`The built write.js no longer has \`${GUARD}\`. Update GUARD.`);
  writeFileSync(path, code.replace(GUARD, 'await clear('));
  return join(dir, 'dist/cli/main.js');
}
