// What Errand and the peer cost in history, Temporal actions and tokens. These are counts, the same on any machine.

import { randomUUID } from 'node:crypto';
import { type Contestant, PEER_SETTINGS, startErrand, startPeer } from './contestants.js';
import { MIXED, REAL, type Timing, toolTurn, toolTurns } from './dialogues.js';
import { actions, historyBytes } from './history.js';
import { printTable, sum } from './measure.js';
import type { World } from './world.js';

const total = (counts: Record<string, number>) => sum(Object.values(counts));

/** What the last of 40 tool turns adds to history. */
async function historyOfTurn({ say, workflowIdOf }: Contestant, world: World): Promise<number> {
  const id = randomUUID();
  for (const text of toolTurns(39)) await say(id, text);
  const before = await historyBytes(world, workflowIdOf(id));
  await say(id, toolTurn(39));
  return (await historyBytes(world, workflowIdOf(id))) - before;
}

async function mixed({ say, workflowIdOf, heartbeatMs }: Contestant, world: World, timing?: Timing) {
  const id = randomUUID();
  Object.assign(world.script, { timing, requests: 0, promptChars: 0 });
  for (const text of MIXED) await say(id, text);
  world.script.timing = undefined;
  const counts = await actions(world, workflowIdOf(id), heartbeatMs);
  const kinds = Object.entries(counts).flatMap(([kind, count]) => (count > 0 ? `${count} ${kind}` : []));
  return { ...world.script, actions: `${total(counts)}: ${kinds.join(', ')}` };
}

async function costsOf(world: World, contestant: Contestant) {
  const history = await historyOfTurn(contestant, world);
  const quick = await mixed(contestant, world);
  return {
    'history bytes, turn 40': history,
    'actions, mixed': quick.actions,
    'with a slow model': (await mixed(contestant, world, REAL)).actions,
    'model calls': quick.requests,
    'prompt tokens': quick.promptChars / 4,
  };
}

export async function costs(world: World): Promise<void> {
  const starts = [
    () => startErrand(world),
    ...PEER_SETTINGS.map((setting) => () => startPeer(world, setting)),
    () => startErrand(world, { templates: true }),
    () => startPeer(world, 'local activities', { templates: true }),
  ];
  const rows = [];
  for (const start of starts) {
    const contestant = await start();
    rows.push({ who: contestant.name, ...(await costsOf(world, contestant).finally(contestant.stop)) });
  }
  printTable(Object.keys(rows[0] ?? {}), rows.map(Object.values));
}
