// Lets another backend answer a turn. What it proposes passes the same gate and guardrails as a model's proposal.

import { z } from 'zod';
import type { ProposerTurn } from '../../protocol/config/checks.js';
import { stateOf } from '../../protocol/conversation.js';
import type { Proposal } from '../../protocol/transcript.js';
import { log } from '../../support/log.js';
import { TryAgain } from '../../support/try-again.js';
import { CheckFailure, causeOf, runWithin } from '../checks/team-code.js';
import { checkContextOf, entriesSoFar, type TurnContext } from '../prompt/turn-context.js';
import type { Services } from '../services.js';
import type { Proposer } from './proposer.js';

const TIMEOUT_MS = 60_000;

const answerSchema = z.strictObject({
  text: z.string().optional(),
  calls: z.array(z.strictObject({ tool: z.string(), args: z.record(z.string(), z.unknown()).default({}) })).default([]),
});

export function customProposer({ config: { proposer } }: Pick<Services, 'config'>): Proposer | undefined {
  if (!proposer) return undefined;
  return async (turn) => {
    try {
      const answer = await runWithin(TIMEOUT_MS, turn.signal, (signal) =>
        proposer({ ...checkContextOf(turn), ...factsOf(turn), signal }),
      );
      return proposalOf(answer ?? {}, turn);
    } catch (error) {
      turn.signal.throwIfAborted();
      const failure = `The custom proposer failed: ${causeOf(error)}`;
      if (!turn.lastAttempt) throw new TryAgain(failure);
      // The next proposer must not answer a turn that the team may have meant to keep from it.
      log.error({ conversationId: turn.conversationId }, failure);
      return { by: 'custom', ending: 'error', stopReason: 'error' };
    }
  };
}

/** Copies, so that the team's code cannot change what later proposers see. */
function factsOf({ message, past, entries, step, conversation, language, mustAnswer }: TurnContext) {
  return structuredClone({
    text: message?.text,
    summary: past.summary,
    entries: entriesSoFar({ past, entries }),
    step,
    tasks: stateOf(conversation).tasks,
    context: conversation.context,
    language,
    mustAnswer,
  } satisfies Partial<ProposerTurn>);
}

function proposalOf(answer: unknown, { mustAnswer }: TurnContext): Proposal | undefined {
  const parsed = answerSchema.safeParse(typeof answer === 'string' ? { text: answer } : answer);
  if (!parsed.success) throw new CheckFailure('it must return nothing, a string or {text?, calls?: [{tool, args}]}');

  const { text } = parsed.data;
  const calls = parsed.data.calls.map(({ tool, args }) => ({ name: tool, arguments: JSON.stringify(args) }));
  if (calls.length > 0) return mustAnswer ? { by: 'custom', ending: 'outcomes' } : { by: 'custom', text, calls };
  return text ? { by: 'custom', text } : undefined;
}
