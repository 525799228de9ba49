// The workflow and the store each hold a conversation's state, and a crash, a terminate or a restore can part them.
// Admission finds out how they differ, and workflows/recovery.ts acts on it.
import type { Conversation } from './conversation.js';

interface Stored {
  stored: Conversation;
  /** Waiting calls that the journal has moved on: a run was terminated after it dispatched or ended them. */
  unreported: string[];
}

export type Recovery =
  /** The store has later turns: this run is new, or a worker died after a commit that Temporal never heard of. */
  | ({ kind: 'ahead' } & Stored)
  /** Another run has taken this turn's number, after this one had dispatched a write. */
  | ({ kind: 'preempted' } & Stored)
  /** The store has fewer turns: it was restored from a backup, so its journal may lack a write that was sent. */
  | { kind: 'behind' }
  /** The store was restored while this turn ran, so nobody can say what its steps did. */
  | { kind: 'lost' }
  /** The conversation has been erased, and this run must leave no trace of it. */
  | { kind: 'forgotten' };

/** The failure type of a step that finds its turn already committed, or gone from the store. */
export const STALE_TURN = 'StaleTurn';
