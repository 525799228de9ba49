import { EventEmitter } from 'node:events';

/**
 * Announces each path that loading a configuration is about to read, so that `errand dev` can watch exactly those.
 * A `path` is a file or a folder, and may not exist. A `module` is a file that is imported.
 */
export const configReads = new EventEmitter<{ path: [path: string]; module: [path: string] }>();
