import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** By relative path. Text and bytes are written as they are, anything else as JSON. */
export type Files = Record<string, unknown>;

/** A temporary folder that holds `files`. */
export function makeFolder(files: Files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'errand-test-')));
  const write = (name: string, content: unknown) => {
    const path = join(dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
    return path;
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return { dir, write, remove: () => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }) };
}
