import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, UsageError } from '../support/errors.js';

/** The folder holds what people said, so it is kept from other users and from git. */
export async function makeDataDir(dataDir: string): Promise<void> {
  try {
    const isNew = await mkdir(dataDir, { recursive: true, mode: 0o700 });
    if (isNew) await writeFile(join(dataDir, '.gitignore'), '*\n');
  } catch (cause) {
    throw new UsageError(`Cannot make the data folder (${messageOf(cause)}). Give another --data.`, { cause });
  }
}
