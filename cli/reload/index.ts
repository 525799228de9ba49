// Gives a running worker or gateway a new configuration: on save under `errand dev`, and otherwise on SIGHUP.
import { relative } from 'node:path';
import type { Config } from '../../protocol/config/index.js';
import type { Context } from '../context.js';
import { describeError } from '../exit.js';
import { forgetModules } from './modules.js';
import { watchConfig } from './watch.js';

interface Reloadable {
  reload(config: Config): void | Promise<void>;
}

const MAX_NAMES_SHOWN = 3;

export const HANGUP_HINT = `"kill -HUP ${process.pid}" reloads every key of the configuration. Only environment variables need a restart.`;

/** Call it before the configuration is first loaded, and the function that it gives once all is running. */
export function reloadOnSave(context: Context) {
  const onSave = watchConfig();
  const read = async () => ({ ...(await context.readConfig()), revision: Date.now() });
  return (parts: Reloadable[]): Promise<void> => {
    const stopping = new AbortController();
    context.defer(() => stopping.abort());
    return onSave((changed) => reload(parts, read, `a change to ${namesOf(changed)}`), stopping.signal);
  };
}

/** A signal that comes during the start, or during another reload, waits its turn. */
export function reloadOnHangup(context: Context, starting: Promise<Reloadable>): void {
  let latest: Promise<unknown> = starting.catch(() => {});
  process.on('SIGHUP', () => {
    latest = Promise.all([starting, latest]).then(
      ([part]) => {
        forgetModules();
        return reload([part], context.readConfig, 'SIGHUP');
      },
      // The command reports a start that failed.
      () => {},
    );
  });
}

/** Gives whether it worked. Only the first part may refuse a configuration, so that all keep the same one. */
async function reload(parts: Reloadable[], read: () => Promise<Config>, occasion: string): Promise<boolean> {
  try {
    const config = await read();
    for (const part of parts) await part.reload(config);
    console.log(`Reloaded the configuration after ${occasion}.`);
    return true;
  } catch (error) {
    console.error(
      `Could not reload after ${occasion}, so the old configuration stays in use.\n${describeError(error)}`,
    );
    return false;
  }
}

function namesOf(paths: string[]): string {
  const names = paths.slice(0, MAX_NAMES_SHOWN).map((path) => relative('.', path) || '.');
  const others = paths.length - names.length;
  return names.join(', ') + (others > 0 ? ` and ${others} more` : '');
}
