// Notices when a file that the configuration was loaded from changes. It polls, because the system's events miss a file
// that is not there yet, one behind a link that is replaced, and one on a container's mount.
import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { configReads } from '../../support/config-reads.js';
import { messageOf } from '../../support/errors.js';
import { isTeamCode } from './import-hooks.js';
import { forgetModules, hookImports, teamModules } from './modules.js';

const POLL_MS = 200;
/** What editors keep beside a file that is open. */
const SCRATCH = /^[.#]|~$/;

/** Call it before the configuration is first loaded. The function that it gives calls `reload` after each save. */
export function watchConfig() {
  const stamps = new Map<string, string>();
  /** Watched only while the configuration is broken. */
  const suspects = new Map<string, string>();
  const modules = new Set<string>();
  const watch = (path: string) => stamps.has(path) || stamps.set(path, stampOf(path));
  const watchModule = (path: string) => modules.add(path) && watch(path);
  configReads.on('path', watch).on('module', watchModule).on('module', hookImports);

  /** An import that failed leaves no trace of its file, which is most likely beside a known module. */
  const neighboursOfModules = () =>
    [...new Set([...modules].map(dirname))]
      .flatMap((folder) => [
        folder,
        ...namesIn(folder)
          .map((name) => join(folder, name))
          .filter(isTeamCode),
      ])
      .filter((path) => !stamps.has(path));

  return async (reload: (changed: string[]) => Promise<boolean>, signal: AbortSignal): Promise<void> => {
    let unloaded: string[] = [];
    while (!signal.aborted) {
      teamModules().forEach(watchModule);
      const changed = [...restamp(stamps), ...restamp(suspects)];
      unloaded = [...new Set([...unloaded, ...changed])];
      // An editor may save in several steps, so a reload waits for one quiet interval.
      if (changed.length === 0 && unloaded.length > 0) {
        // Unless code has changed, the modules stay, with what they hold in memory.
        if (unloaded.some((path) => modules.has(path) || suspects.has(path))) forgetModules();
        suspects.clear();
        for (const path of neighboursOfModules()) suspects.set(path, stampOf(path));
        if (await reload(unloaded)) suspects.clear();
        unloaded = [];
      }
      await sleep(POLL_MS);
    }
  };
}

/** Gives the paths that have changed since they were last stamped. */
function restamp(stamps: Map<string, string>): string[] {
  return [...stamps].flatMap(([path, before]) => {
    const stamp = stampOf(path);
    stamps.set(path, stamp);
    return stamp === before ? [] : [path];
  });
}

function stampOf(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isDirectory() ? namesIn(path).join('/') : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  } catch (error) {
    return messageOf(error);
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => !SCRATCH.test(name));
  } catch {
    return [];
  }
}
