// What Errand and the peer cost in history, Temporal actions and tokens. These are counts, the same on any machine.

import { randomUUID } from 'node:crypto';
import { SLOW_MS } from '../../activities/steps/pace.js';
import { type Contestant, PEER_SETTINGS, startErrand, startPeer } from './contestants.js';
import { MIXED, toolTurn, toolTurns } from './dialogues.js';
import { actions, historyBytes } from './history.js';
import { printTable } from './measure.js';
import type { World } from './world.js';

const total = (counts: Record<string, number>) => Object.values(counts).reduce((sum, count) => sum + count, 0);

/** What the conversation's last turn adds, when the model takes `modelMs`. */
async function lastTurn(world: World, { say, workflowIdOf }: Contestant, turns: number, modelMs = 0) {
  const id = randomUUID();
  const spent = async () => ({
    bytes: await historyBytes(world, workflowIdOf(id)),
    actions: total(await actions(world, workflowIdOf(id))),
  });
  world.script.ms = modelMs;
  for (const text of toolTurns(turns - 1)) await say(id, text);
  const before = await spent();
  await say(id, toolTurn(turns - 1));
  const after = await spent();
  world.script.ms = 0;
  return { bytes: after.bytes - before.bytes, actions: after.actions - before.actions };
}

async function costsOf(world: World, contestant: Contestant) {
  const quick = await lastTurn(world, contestant, 40);
  const slow = await lastTurn(world, contestant, 2, SLOW_MS + 100);
  const id = randomUUID();
  let modelCalls = 0;
  world.script.promptChars = 0;
  for (const text of MIXED) modelCalls += (await contestant.say(id, text)).modelCalls;
  const mixed = await actions(world, contestant.workflowIdOf(id));
  const kinds = Object.entries(mixed).flatMap(([kind, count]) => (count > 0 ? `${count} ${kind}` : []));
  return {
    'history bytes, turn 40': quick.bytes,
    'actions, tool turn': quick.actions,
    'actions but heartbeats, tool turn with a slow model': slow.actions,
    'actions, mixed': `${total(mixed)}: ${kinds.join(', ')}`,
    'model calls, mixed': modelCalls,
    'prompt tokens, mixed': world.script.promptChars / 4,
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
