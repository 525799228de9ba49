// Tells watchers of a change: directly in this process, and by a word that the engine carries to the others.
import { hash, randomBytes } from 'node:crypto';
import type { Engine } from './engine.js';

/** How late a watcher learns of a change whose word was lost. */
const SAFETY_NET_MS = 10_000;

/** Words show in file names and server logs, which `forget` does not reach, so they hold no conversation's id. */
const digestOf = (topic: string) => hash('sha1', topic).slice(0, 16);

export function createWakes(engine: Engine) {
  const self = randomBytes(6).toString('hex');
  const watchers = new Map<string, Set<() => void>>();
  const heard = new Set<string>();
  let safetyNet: NodeJS.Timeout | undefined;

  function wake(digest: string) {
    for (const watcher of watchers.get(digest) ?? []) queueMicrotask(watcher);
  }

  function wakeAll() {
    for (const digest of watchers.keys()) wake(digest);
  }

  function hear(word?: string) {
    if (word === undefined) return wakeAll();
    const [sender, digest = ''] = word.split('.');
    if (sender === self || heard.has(digest) || !watchers.has(digest)) return;
    // Words that arrive together wake once.
    heard.add(digest);
    setImmediate(() => {
      heard.delete(digest);
      wake(digest);
    });
  }

  return {
    wordFor: (topic: string) => `${self}.${digestOf(topic)}`,
    wake: (topic: string) => wake(digestOf(topic)),
    watch(topic: string, onWake: () => void): () => void {
      if (!safetyNet) {
        safetyNet = setInterval(wakeAll, SAFETY_NET_MS).unref();
        engine.listen(hear);
      }
      const digest = digestOf(topic);
      const group = watchers.get(digest) ?? new Set();
      const watcher = () => group.has(watcher) && onWake();
      watchers.set(digest, group.add(watcher));
      return () => {
        if (group.delete(watcher) && group.size === 0) watchers.delete(digest);
      };
    },
    close() {
      clearInterval(safetyNet);
      watchers.clear();
    },
  };
}
