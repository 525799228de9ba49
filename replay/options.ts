import type { Sources } from '../protocol/replay.js';

/** The options of `errand replay`. */
export interface ReplayOptions extends Sources {
  concurrency?: number;
  budgetUsd?: number;
  /** How many conversations may differ: a number of them, or a share of them all. */
  maxDiff?: { count: number } | { percent: number };
  /** A reply in other words makes its conversation differ. */
  failOnReworded?: boolean;
  resume?: boolean;
  json?: boolean;
  report?: string;
  junit?: string;
  histories?: boolean;
}
