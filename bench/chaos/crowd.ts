import { setMaxListeners } from 'node:events';
import { messageOf } from '../../support/errors.js';
import { converse, type User, type World } from './user.js';

/** If no conversation ends for this long while faults pause, those that are left count as blocked. */
const PATIENCE_MS = 120_000;

/** The users who are talking. */
export function crowdOf(world: Omit<World, 'signal'>) {
  const patience = new AbortController();
  const { signal } = patience;
  setMaxListeners(0, signal);
  const talking = new Set<Promise<unknown>>();
  const failures: string[] = [];
  return {
    failures,
    join(user: User) {
      const talk = converse(user, { ...world, signal })
        .catch((error) => failures.push(`${user.id}: ${signal.aborted ? 'it never ended' : messageOf(error)}`))
        .finally(() => talking.delete(talk));
      talking.add(talk);
    },
    async thinsTo(count: number) {
      while (talking.size > count) {
        const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
        await Promise.race(talking);
        clearTimeout(timer);
      }
    },
    stop: () => patience.abort(),
  };
}
