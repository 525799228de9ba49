// A steady crowd and a model as slow as real ones: Errand beside the peer, each on a Temporal server of its own.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../support/errors.js';
import { type Contestant, PEER_SETTINGS, startErrand, startPeer } from './contestants.js';
import { ANSWER, REAL, toolTurn, toolTurns } from './dialogues.js';
import { cpuMs, median, percentile, printTable, spread, sum } from './measure.js';
import { startWorld, type World } from './world.js';

/** The crowd arrives over the first half of this. Turns that end in it are not in the rate. */
const RAMP_MS = 10_000;
const WINDOW_MS = 40_000;
const TURNS = 10;

const STARTS: Record<string, (world: World) => Promise<Contestant>> = {
  sqlite: (world) => startErrand(world, { by: 'gateway, streaming' }),
  postgres: (world) => startErrand(world, { by: 'gateway, streaming', postgres: true }),
  ...Object.fromEntries(PEER_SETTINGS.map((setting) => [setting, (world: World) => startPeer(world, setting)])),
};

const HEADER = [
  'who',
  'at once',
  'turns a second',
  'overhead, median ms',
  'p99 ms',
  'model calls a turn',
  'aborted',
  'refused',
  'failed',
  'CPU ms a turn',
  'store bytes a turn',
];

async function crowd(world: World, { name, say, pids, storeBytes }: Contestant, atOnce: number) {
  await spread(30, 10, async () => {
    const id = randomUUID();
    for (const text of toolTurns(TURNS)) await say(id, text);
  });
  const spent = async () => ({ cpu: sum(pids.map(cpuMs)), bytes: (await storeBytes?.()) ?? Number.NaN });
  const before = await spent();
  Object.assign(world.script, { timing: REAL, requests: 0 });
  const [from, until] = [performance.now() + RAMP_MS, performance.now() + RAMP_MS + WINDOW_MS];
  const overheads: number[] = [];
  let [asked, inWindow, refused, failed] = [0, 0, 0, 0];

  async function takeTurn(id: string) {
    const text = toolTurn(asked++ % 9000);
    const began = performance.now();
    if (!(await say(id, text)).endsWith(ANSWER)) throw new Error('The reply was not the answer.');
    const ended = performance.now();
    overheads.push(ended - began - REAL(text, 'first') - REAL(text, 'final'));
    if (ended >= from && ended < until) inWindow++;
  }
  async function recover(error: { retryAfterMs?: number }) {
    if (error.retryAfterMs) refused++;
    else if (failed++ === 0) console.error(`${name}: ${messageOf(error)}`);
    await sleep(error.retryAfterMs || 1000);
  }
  await spread(atOnce, atOnce, async (place) => {
    await sleep((place / atOnce) * (RAMP_MS / 2));
    // First conversations differ in length, so that first turns and tenth ones are mixed throughout.
    for (let turns = 1 + (place % TURNS); performance.now() < until; turns = TURNS) {
      const id = randomUUID();
      for (let turn = 0; turn < turns && performance.now() < until; turn++) await takeTurn(id).catch(recover);
    }
  });

  const after = await spent();
  const turns = overheads.length;
  return [
    name,
    atOnce,
    (inWindow / WINDOW_MS) * 1000,
    median(overheads),
    percentile(overheads, 0.99),
    (world.script.requests / turns).toFixed(3),
    world.model.abandoned,
    refused,
    failed,
    (after.cpu - before.cpu) / turns,
    storeBytes ? (after.bytes - before.bytes) / turns : '',
  ];
}

const RUNS = ['sqlite 150', 'sqlite 300', 'postgres 300', ...PEER_SETTINGS.map((peer) => `${peer} 300`), 'sqlite 1000'];

/** A run is a key of `STARTS` and a number of conversations. */
export async function slow(runs: string[]): Promise<void> {
  const rows = [];
  for (const run of runs.length > 0 ? runs : RUNS) {
    const [, who = '', atOnce] = /^(.*) (\d+)$/.exec(run) ?? [];
    const start = STARTS[who];
    if (!start) throw new Error(`"${run}" is not one of ${Object.keys(STARTS).join(', ')}, and then a number.`);
    const world = await startWorld();
    try {
      const contestant = await start(world);
      rows.push(await crowd(world, contestant, Number(atOnce)).finally(contestant.stop));
    } finally {
      await world.stop();
    }
  }
  printTable(HEADER, rows);
}
