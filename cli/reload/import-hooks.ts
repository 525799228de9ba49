// Node never imports a URL twice. These hooks, which it runs in a thread of their own, put a version into the URL of
// each of the team's modules.
import type { InitializeHook, ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { MessagePort } from 'node:worker_threads';

export interface HookData {
  /** One number, shared with the main thread. */
  version: Int32Array;
  /** Is sent the path of each of the team's modules. */
  port: MessagePort;
}

const ERRAND = fileURLToPath(new URL('../..', import.meta.url));
const CODE = /\.([cm]?[jt]sx?|json)$/;
const INSTALLED = /[\\/]node_modules[\\/]/;

export const isTeamCode = (path: string) => CODE.test(path) && !INSTALLED.test(path) && !path.startsWith(ERRAND);

let shared: HookData;

export const initialize: InitializeHook<HookData> = (data) => {
  shared = data;
};

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const resolved = await nextResolve(specifier, context);
  const url = new URL(resolved.url);
  if (url.protocol !== 'file:' || !isTeamCode(fileURLToPath(url))) return resolved;
  shared.port.postMessage(fileURLToPath(url));
  const version = Atomics.load(shared.version, 0);
  if (version > 0) url.searchParams.set('reload', String(version));
  return { ...resolved, url: url.href };
};
