// Errand beside Temporal's own agent plugin with a model that answers at once: the same server, shop and dialogues.
import { randomUUID } from 'node:crypto';
import { type Contestant, type PeerSetting, startErrand, startPeer, type Terms } from './contestants.js';
import { ANSWER, toolTurns } from './dialogues.js';
import { median, percentile, printTable, spread, timed } from './measure.js';
import type { World } from './world.js';

const ROUNDS = 3;
const CROWD = { conversations: 40, atOnce: 20 };
const ALONE = { conversations: 10, atOnce: 1 };
const TERMS: Record<string, Terms> = { 'eight tools': {}, 'one tool': { oneTool: true } };

async function run({ name, say }: Contestant, { conversations, atOnce }: typeof CROWD) {
  const times: number[] = [];
  async function converse() {
    const id = randomUUID();
    for (const text of toolTurns(10)) {
      const began = performance.now();
      const reply = await say(id, text);
      times.push(performance.now() - began);
      if (reply !== ANSWER) throw new Error(`${name} answered "${reply}".`);
    }
  }
  const ms = await timed(() => spread(conversations, atOnce, converse));
  return { times, rate: (times.length / ms) * 1000 };
}

async function race(title: string, contestants: Contestant[], load: typeof CROWD): Promise<void> {
  const results = contestants.map((contestant) => ({ contestant, times: [] as number[], rates: [] as number[] }));
  for (let round = 1; round <= ROUNDS; round++) {
    // The server's database only grows, so each round begins with another contestant.
    for (const result of [...results.slice(round), ...results.slice(0, round)]) {
      const { times, rate } = await run(result.contestant, load);
      result.times.push(...times);
      result.rates.push(rate);
    }
  }
  printTable(
    [`${title}, ${load.atOnce} at once`, 'median ms', 'p99 ms', 'turns a second'],
    results.map(({ contestant, times, rates }) => [
      contestant.name,
      median(times),
      percentile(times, 0.99),
      median(rates),
    ]),
  );
}

/** `only` picks among `TERMS` by a part of the name. */
export async function instant(world: World, peers: readonly PeerSetting[], only = ''): Promise<void> {
  for (const [title, terms] of Object.entries(TERMS).filter(([title]) => title.includes(only))) {
    const contestants = [await startErrand(world, terms), await startErrand(world, { ...terms, by: 'gateway' })];
    try {
      for (const setting of peers) contestants.push(await startPeer(world, setting, terms));
      for (const contestant of contestants) await run(contestant, CROWD);
      for (const load of [CROWD, ALONE]) await race(title, contestants, load);
    } finally {
      await Promise.all(contestants.map(({ stop }) => stop()));
    }
  }
}
