// The team's own modules. jiti keeps TypeScript, CommonJS and JSON in `require.cache`, and leaves ES modules to Node.
import { createRequire, register } from 'node:module';
import { resolve } from 'node:path';
import { MessageChannel } from 'node:worker_threads';
import { lazy } from '../../support/lazy.js';
import { type HookData, isTeamCode } from './import-hooks.js';

const { cache } = createRequire(import.meta.url);
const version = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
const imported = new Set<string>();

/** Every later import then passes through another thread, so this waits until it is needed. */
export const hookImports = lazy(() => {
  const { port1, port2: port } = new MessageChannel();
  port1.on('message', (path: string) => imported.add(path)).unref();
  register<HookData>('./import-hooks.js', {
    parentURL: import.meta.url,
    data: { version, port },
    transferList: [port],
  });
});

/** jiti writes its keys with forward slashes on Windows too. */
const cached = () => Object.keys(cache).filter((key) => isTeamCode(resolve(key)));

export const teamModules = () => [...imported, ...cached()];

/** The next import of each runs it again. Whoever holds an old one can go on using it. */
export function forgetModules(): void {
  hookImports();
  Atomics.add(version, 0, 1);
  imported.clear();
  for (const key of cached()) delete cache[key];
}
