// Proposers are tried in order, and the first proposal wins.
import type { Proposal } from '../../protocol/transcript.js';
import type { TurnContext } from '../prompt/turn-context.js';

/** Gives a proposal, or `undefined` to leave the step to the next proposer. Throws `TryAgain` for another attempt. */
export type Proposer = (turn: TurnContext) => Promise<Proposal | undefined>;

export function firstOf(...proposers: (Proposer | undefined)[]): Proposer {
  return async (turn) => {
    for (const proposer of proposers) {
      const proposal = await proposer?.(turn);
      if (proposal) return proposal;
    }
    return undefined;
  };
}
