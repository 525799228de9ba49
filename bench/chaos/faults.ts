// What goes wrong, and in which order.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster.js';
import type { Dice } from './dice.js';
import type { Outside } from './outside.js';
import type { User } from './user.js';

/** How many faults are under way at once. */
const LANES = 2;
const PAUSE_MS = 500;

interface World {
  cluster: Cluster;
  outside: Outside;
  users: User[];
}

export interface Fault {
  kind: string;
  /** Two faults on one target take turns. */
  target: object;
  inflict(): Promise<unknown>;
}

/** One of each kind, and one more of the two that are hardest on a write. */
function deckOf({ cluster, outside, users }: World, dice: Dice): Fault[] {
  const { workers, gateways, temporal, database } = cluster;
  const fault = <Target extends object>(
    kind: string,
    target: Target,
    inflict: (target: Target) => Promise<unknown>,
  ) => ({
    kind,
    target,
    inflict: () => inflict(target),
  });
  const spell = (kind: string, name: 'dropping' | 'duplicating', ms: number) =>
    fault(kind, {}, async () => {
      outside[name]++;
      await sleep(ms);
      outside[name]--;
    });
  // Longer than a lease and a heartbeat timeout, so that the worker wakes as a zombie.
  const onWorkers = (frozenMs = dice.between(5000, 8000)) => [
    fault('worker killed', dice.oneOf(workers), (worker) => worker.restart('SIGKILL')),
    fault('worker frozen', dice.oneOf(workers), (worker) => worker.freeze(frozenMs)),
  ];
  const lockedMs = dice.oneOf([1000, 2000, 4000, 11_000]);
  const { restart } = database;

  return dice.shuffled([
    ...onWorkers(),
    ...onWorkers(),
    fault('worker stopped', dice.oneOf(workers), (worker) => worker.restart('SIGTERM')),
    fault('gateway killed', dice.oneOf(gateways), (gateway) => gateway.restart('SIGKILL')),
    fault('Temporal killed', temporal, () => temporal.restart()),
    fault('store locked', database, () => database.lock(lockedMs)),
    ...(restart ? [fault('Postgres crashed', database, restart)] : []),
    fault('workflows terminated', temporal, () =>
      Promise.all(users.filter(({ writing }) => writing).map(({ id }) => cluster.terminate(id))),
    ),
    spell('requests duplicated', 'duplicating', 3000),
    spell('API connections dropped', 'dropping', 1500),
  ]);
}

export function planFaults(world: World, dice: Dice, count: number): Fault[] {
  const plan: Fault[] = [];
  while (plan.length < count) plan.push(...deckOf(world, dice));
  return plan.slice(0, count);
}

/** Calls `before` ahead of each fault. Resolves once all are over and everything runs again. */
export async function inflictAll(plan: Fault[], before: (index: number, kind: string) => Promise<void>): Promise<void> {
  const queue = plan.entries();
  const latest = new Map<object, Promise<unknown>>();
  async function lane() {
    for (const [index, { kind, target, inflict }] of queue) {
      await before(index, kind);
      const over = Promise.all([latest.get(target), sleep(PAUSE_MS)]).then(inflict);
      latest.set(target, over);
      await over;
    }
  }
  const lanes = Array.from({ length: LANES }, lane);
  // Even if one fails, no other may be left to start a process after the run has cleaned up.
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}
