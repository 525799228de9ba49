// Whether a long conversation, or many open ones, make a turn slower or the worker larger.
import { randomUUID } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { workflowIdOf } from '../../protocol/names.js';
import { stageIn } from './contestants.js';
import { toolTurn } from './dialogues.js';
import { historyBytes } from './history.js';
import { median, peakMegabytes, printTable, spread, timed, typical } from './measure.js';
import type { World } from './world.js';

const WINDOW = 20;
const OPEN = 10_000;

export async function growth(world: World): Promise<void> {
  const errand = await stageIn(world);
  const say = (id: string, turn: number) => errand.client.send(id, toolTurn(turn));
  try {
    await spread(40, 10, async () => {
      const id = randomUUID();
      await typical(10, (turn) => say(id, turn));
    });

    // The two conversations take turns, so that whatever else changes with time touches both alike.
    const [young, old] = [randomUUID(), randomUUID()];
    await typical(1000 - WINDOW / 2, (turn) => say(old, turn));
    await say(young, 0);
    const sizes = () => Promise.all([young, old].map((id) => historyBytes(world, workflowIdOf(id))));
    const before = await sizes();
    const times: [number[], number[]] = [[], []];
    for (let turn = 1; turn <= WINDOW; turn++) {
      times[0].push(await timed(() => say(young, turn)));
      times[1].push(await timed(() => say(old, 1000 + turn)));
    }
    const bytes = (await sizes()).map((size, index) => (size - (before[index] ?? 0)) / WINDOW);
    printTable(
      ['around turn', 'median ms', 'history bytes a turn'],
      ['10', '1,000'].map((turn, index) => [turn, median(times[index] ?? []), bytes[index] ?? '']),
    );
  } finally {
    await errand.stop();
  }
}

export async function open(world: World): Promise<void> {
  const errand = await stageIn(world);
  const say = (index: number, turn: number) => errand.client.send(`open-${index}`, toolTurn(turn));
  try {
    await spread(OPEN, 20, (index) => say(index, 0));
    const stored = readdirSync(errand.dataDir).reduce(
      (sum, name) => sum + statSync(join(errand.dataDir, name)).size,
      0,
    );
    // The first conversations left the worker's cache long ago, and are replayed from their history.
    const cold = await typical(100, (index) => say(index, 1));
    const warm = await typical(100, (index) => say(index, 2));
    printTable(
      ['open conversations', "worker's peak MB", 'cold turn, ms', 'warm turn, ms', 'store bytes a conversation'],
      [[OPEN, peakMegabytes(errand.worker.pid), cold, warm, stored / OPEN]],
    );
  } finally {
    await errand.stop();
  }
}
