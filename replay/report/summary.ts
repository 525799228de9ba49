// What the outcomes of a batch add up to. Every kind of report is made from this.

import { addUsage, NO_USAGE } from '../../protocol/records.js';
import type { Sources } from '../../protocol/replay.js';
import type { Usage } from '../../protocol/reply.js';
import type { ReplayOptions } from '../options.js';
import { differs, type Effort, NOTES, type Note, type Outcome, type RuledCall, type TurnOutcome } from '../outcome.js';

const EXAMPLES = 5;

/** A turn's latency is counted under the first of these bounds, in milliseconds, that it is below. */
export const LATENCY_BOUNDS = [100, 300, 1000, 3000, 10_000, Infinity];

export interface Totals extends Usage {
  turns: number;
  /** Spent on the model, in the turns that `latencies` counts. */
  ms: number;
  /** Turns under each of the `LATENCY_BOUNDS`. */
  latencies: number[];
}

export interface Group {
  kind: string;
  tolerated?: true;
  turns: number;
  /** The first few, each with the place of the turn in its conversation. */
  examples: { outcome: Outcome; index: number }[];
}

/** Turns count from 1. */
type Place = Pick<Outcome, 'id' | 'line'> & { turn: number };

export interface Summary {
  file: string;
  sources: Sources;
  /** Every conversation was replayed, a live model answered in every turn, and no more differ than are allowed to. */
  passed: boolean;
  conversations: number;
  same: number;
  /** The same but for the words of a reply. */
  reworded: number;
  different: number;
  /** Not replayed, because the budget was spent. */
  unfinished: number;
  allowed: number;
  /** Turns in which the live model gave no answer. */
  unanswered: number;
  turns: number;
  /** The most frequent first, and a tolerated one last. */
  groups: Group[];
  /** Every recorded call that the policy now refuses. */
  refusals: (RuledCall & Place)[];
  /** Every call on which a rule could not be judged. */
  unjudged: (NonNullable<TurnOutcome['unjudged']>[number] & Place)[];
  notes: { note: Note; text: string; turns: number }[];
  recorded: Totals;
  replayed: Totals;
}

type Run = Pick<Summary, 'file' | 'sources'> & Pick<ReplayOptions, 'maxDiff'> & { total: number };

export async function summarise(outcomes: AsyncIterable<Outcome>, run: Run): Promise<Summary> {
  const { file, sources, total, maxDiff = { count: 0 } } = run;
  const counts = { same: 0, reworded: 0, different: 0, turns: 0 };
  const groups = new Map<string, Group>();
  const notes = new Map<Note, number>();
  const ruled: Pick<Summary, 'refusals' | 'unjudged'> = { refusals: [], unjudged: [] };
  const [recorded, replayed] = [noTotals(), noTotals()];

  for await (const outcome of outcomes) {
    const isReworded = outcome.turns.some(({ difference }) => difference?.tolerated);
    counts[differs(outcome) ? 'different' : isReworded ? 'reworded' : 'same']++;
    for (const [index, turn] of outcome.turns.entries()) {
      counts.turns++;
      add(recorded, turn.recorded);
      add(replayed, turn.replayed);
      for (const note of turn.notes) notes.set(note, (notes.get(note) ?? 0) + 1);
      const place = { id: outcome.id, line: outcome.line, turn: index + 1 };
      for (const call of turn.refusals ?? []) ruled.refusals.push({ ...place, ...call });
      for (const call of turn.unjudged ?? []) ruled.unjudged.push({ ...place, ...call });
      if (!turn.difference) continue;
      const { kind, tolerated } = turn.difference;
      const group = groups.get(kind) ?? { kind, tolerated, turns: 0, examples: [] };
      groups.set(kind, group);
      if (++group.turns <= EXAMPLES) group.examples.push({ outcome, index });
    }
  }

  const unfinished = total - counts.same - counts.reworded - counts.different;
  const unanswered = notes.get('modelDown') ?? 0;
  // Rounded first, since 0.57% of 10,000 is a little under 57 in floating point.
  const allowed = 'count' in maxDiff ? maxDiff.count : Math.floor(Number(((total * maxDiff.percent) / 100).toFixed(6)));
  return {
    file,
    sources,
    passed: unfinished === 0 && unanswered === 0 && counts.different <= allowed,
    conversations: total,
    ...counts,
    unfinished,
    allowed,
    unanswered,
    groups: [...groups.values()].sort(
      (a, b) => Number(a.tolerated ?? 0) - Number(b.tolerated ?? 0) || b.turns - a.turns,
    ),
    ...ruled,
    notes: [...notes].map(([note, turns]) => ({ note, text: NOTES[note], turns })),
    recorded,
    replayed,
  };
}

const noTotals = (): Totals => ({ ...NO_USAGE, turns: 0, ms: 0, latencies: LATENCY_BOUNDS.map(() => 0) });

function add(totals: Totals, effort: Effort | undefined): void {
  if (!effort) return;
  const { usage, ms } = effort;
  Object.assign(totals, addUsage(totals, usage), { turns: totals.turns + 1 });
  if (ms === undefined) return;
  const place = LATENCY_BOUNDS.findIndex((bound) => ms < bound);
  totals.ms += ms;
  totals.latencies[place] = (totals.latencies[place] ?? 0) + 1;
}
