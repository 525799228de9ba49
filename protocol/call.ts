// A call, from the moment that it has all its parameters to its outcome.

import type { Args, EndedCall } from './reply.js';

/** Why a call did not succeed, in kinds that Errand has words for. */
export type FaultKind =
  | 'invalid'
  | 'unauthorized'
  | 'not_found'
  | 'conflict'
  | 'rate_limited'
  | 'unavailable'
  | 'timeout'
  | 'too_large'
  | 'paused'
  | 'changed'
  | 'refused'
  | 'unsettled';

export interface CallOutcome extends EndedCall {
  effect: 'read' | 'write';
  /** Set for Errand's own tools, which a Reply leaves out. */
  builtin?: true;
  fault?: FaultKind;
  /** What the model is told: the result, shortened, or why there is none. */
  view: string;
  /** When the API gave this result. */
  fetchedAt: number;
}

/** A read that the policy made for its facts. It has no `body` if it failed. */
export interface FactRead {
  tool: string;
  args: Args;
  body?: string;
}
