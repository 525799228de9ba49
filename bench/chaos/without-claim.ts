import { cpSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../test/support/index.js';

/** Each attempt at a write finds no earlier claim, and wins its own. With no faults, that would go unnoticed. */
const EDITS = [
  ['await afterClaimer(store, record.callId)', 'undefined'],
  [
    'await store.calls.claim(record, attempt.turn, quotas)',
    'await store.calls.claim(record, attempt.turn, quotas) || true',
  ],
] as const;

/** Copies the build into `dir` and disables the journal's claim there. Gives the path of the copy's program. */
export function buildWithoutClaim(dir: string): string {
  for (const part of ['dist', 'package.json']) cpSync(join(ROOT, part), join(dir, part), { recursive: true });
  symlinkSync(realpathSync(join(ROOT, 'node_modules')), join(dir, 'node_modules'));
  const path = join(dir, 'dist/activities/calls/write.js');
  let code = readFileSync(path, 'utf8');
  for (const [before, after] of EDITS) {
    if (!code.includes(before)) throw new Error(`The built write.js no longer has \`${before}\`. Update EDITS.`);
    code = code.replace(before, after);
  }
  writeFileSync(path, code);
  return join(dir, 'dist/cli/main.js');
}
