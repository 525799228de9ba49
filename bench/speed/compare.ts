// Errand beside Temporal's own agent plugin: the same server, model, shop and dialogues, taking turns.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../support/errors.js';
import { type Contestant, type PeerSetting, startErrand, startPeer } from './contestants.js';
import { ANSWER, MIXED, toolTurns } from './dialogues.js';
import { median, percentile, printTable, spread, timed } from './measure.js';
import type { World } from './world.js';

interface Workload {
  name: string;
  dialogue: string[];
  conversations: number;
  atOnce: number;
  modelMs: number;
  rounds?: number;
}

const ROUNDS = 3;
/** A worker that falls idle collects its heap 8 to 24 s later, which would land in the next contestant's p99. */
const SETTLE_MS = 25_000;
const WARM_UP: Workload = {
  name: 'warm-up',
  dialogue: [...MIXED, ...toolTurns(4)],
  conversations: 40,
  atOnce: 10,
  modelMs: 0,
};
/** Each comes to 1,000 turns or more, so that its p99 rests on ten of them. */
const WORKLOADS: Workload[] = [
  { name: 'tool turns, 1 at once', dialogue: toolTurns(10), conversations: 34, atOnce: 1, modelMs: 0 },
  { name: 'tool turns, 20 at once', dialogue: toolTurns(10), conversations: 40, atOnce: 20, modelMs: 0 },
  { name: 'mixed, 1 at once', dialogue: MIXED, conversations: 56, atOnce: 1, modelMs: 0 },
  {
    name: 'mixed, 800 ms model, 200 at once',
    dialogue: MIXED,
    conversations: 200,
    atOnce: 200,
    modelMs: 800,
    rounds: 1,
  },
];

/** Overhead is a turn's time less the time that the scripted model was told to take. */
async function run(world: World, contestant: Contestant, { dialogue, conversations, atOnce, modelMs }: Workload) {
  world.script.ms = modelMs;
  const overheads: number[] = [];
  let failed = 0;
  async function converse() {
    const id = randomUUID();
    let last = '';
    for (const said of dialogue) {
      const began = performance.now();
      const { text, modelCalls } = await contestant.say(id, said);
      overheads.push(performance.now() - began - modelCalls * modelMs);
      last = text;
    }
    if (last !== ANSWER) throw new Error(`The dialogue ended with "${last}".`);
  }
  const giveUp = (error: unknown) => {
    if (failed++ === 0) console.error(`${contestant.name}: ${messageOf(error)}`);
  };
  const ms = await timed(() => spread(conversations, atOnce, () => converse().catch(giveUp)));
  world.script.ms = 0;
  return { overheads, failed, rate: (overheads.length / ms) * 1000 };
}

async function race(world: World, contestants: Contestant[], workload: Workload): Promise<void> {
  const results = contestants.map((contestant) => ({
    contestant,
    overheads: [] as number[],
    rates: [] as number[],
    failed: 0,
  }));
  for (let round = 1; round <= (workload.rounds ?? ROUNDS); round++) {
    // The server's database only grows, so each round begins with another of the peers.
    for (const result of [...results.slice(round), ...results.slice(0, round)]) {
      if (workload.atOnce === 1) await sleep(SETTLE_MS);
      const { overheads, rate, failed } = await run(world, result.contestant, workload);
      result.overheads.push(...overheads);
      result.rates.push(rate);
      result.failed += failed;
    }
  }
  printTable(
    [workload.name, 'overhead, median ms', 'p99 ms', 'turns a second', 'dialogues failed'],
    results.map(({ contestant, overheads, rates, failed }) => [
      contestant.name,
      median(overheads),
      percentile(overheads, 0.99),
      median(rates),
      failed,
    ]),
  );
}

async function raceAll(world: World, contestants: Contestant[], workloads: Workload[]): Promise<void> {
  try {
    for (const contestant of contestants) await run(world, contestant, WARM_UP);
    for (const workload of workloads) await race(world, contestants, workload);
  } finally {
    await Promise.all(contestants.map(({ stop }) => stop()));
  }
}

/** `only` picks workloads by a part of their name. */
export async function compare(world: World, peers: readonly PeerSetting[], only = ''): Promise<void> {
  const contestants = [await startErrand(world)];
  for (const setting of peers) contestants.push(await startPeer(world, setting));
  await raceAll(
    world,
    contestants,
    WORKLOADS.filter(({ name }) => name.includes(only)),
  );
}

/** Far more than the machine can serve at once, to show whether the rate holds. */
export async function burst(world: World): Promise<void> {
  const name = 'mixed, 800 ms model, 2,000 at once';
  const workload = { name, dialogue: MIXED, conversations: 2000, atOnce: 2000, modelMs: 800, rounds: 1 };
  await raceAll(world, [await startErrand(world)], [workload]);
}
