// What goes wrong, and in which order.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster.js';
import type { Dice } from './dice.js';
import type { Outside } from './outside.js';
import type { User } from './user.js';

/** How many faults are under way at once. */
const LANES = 2;
const PAUSE_MS = 500;
const WRITE_WAIT_MS = 30_000;

interface World {
  cluster: Cluster;
  outside: Outside;
  users: User[];
}

export interface Fault {
  kind: string;
  /** Two faults on one target take turns. */
  targets: object[];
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
    targets: [target],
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

  // The others strike blindly. This one is sure to leave a write in doubt, so it comes first.
  const inWrite: Fault = {
    kind: 'workers killed in a write',
    targets: workers,
    async inflict() {
      await Promise.race([outside.holdNextWrite(), sleep(WRITE_WAIT_MS, undefined, { ref: false })]);
      await Promise.all(workers.map((worker) => worker.stop('SIGKILL')));
      outside.releaseWrite();
      await Promise.all(workers.map((worker) => worker.restart()));
    },
  };

  const others = dice.shuffled([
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
  return [inWrite, ...others];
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
    for (const [index, { kind, targets, inflict }] of queue) {
      await before(index, kind);
      const over = Promise.all([...targets.map((target) => latest.get(target)), sleep(PAUSE_MS)]).then(inflict);
      for (const target of targets) latest.set(target, over);
      await over;
    }
  }
  const lanes = Array.from({ length: LANES }, lane);
  // Even if one fails, no other may be left to start a process after the run has cleaned up.
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}
