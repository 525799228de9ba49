// Reads the step records of a turn.
import type { Usage } from './reply.js';
import type { Proposal, StepRecord } from './transcript.js';

export const NO_USAGE: Usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  const priced = a.costUsd !== undefined || b.costUsd !== undefined;
  return {
    modelCalls: a.modelCalls + b.modelCalls,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    ...(priced && { costUsd: (a.costUsd ?? 0) + (b.costUsd ?? 0) }),
  };
}

export const usageOf = (records: StepRecord[]): Usage =>
  records.reduce((sum, record) => ('usage' in record ? addUsage(sum, record.usage) : sum), NO_USAGE);

export const lastProposal = (records: StepRecord[]): Proposal | undefined =>
  records.findLast((record) => record.kind === 'proposal')?.proposal;

export const inputsOf = (records: StepRecord[]) => records.filter((record) => record.kind === 'input');

export const shownCalls = (records: StepRecord[]) =>
  records.flatMap((record) => (record.kind === 'proposal' ? record.calls : []));

/** Whether a model, or the team's own proposer, made it. Any other's values come from the user or the caller. */
export const isByModel = ({ by }: Proposal) => by === 'model' || by === 'custom';
