// Gathers what a proposer may know from the workflow's state and the store.

import type { ProposeRequest, StepRef } from '../../../protocol/steps.js';
import type { Past } from '../../../store/store.js';
import { outcomesOf } from '../../calls/outcomes.js';
import { languageIn } from '../../language/wording/language.js';
import { entriesOf, unshown } from '../../prompt/transcript.js';
import type { TurnContext } from '../../prompt/turn-context.js';
import type { Services } from '../../services.js';
import type { Running } from '../step.js';

const MODEL_ATTEMPTS = 3;

export interface Step {
  ref: StepRef;
  request: ProposeRequest;
  running: Running;
}

type Facts = Omit<TurnContext, 'stream' | 'meter' | 'spentUsd'>;

export async function factsOf({ store, config }: Services, step: Step): Promise<Facts> {
  const { conversationId, messageId } = step.ref;
  const { conversation, closed, only } = step.request;
  const { opening, records, attempt, signal } = step.running;
  const message = opening.input.name === 'message' ? opening.input.payload : undefined;
  const past: Past = conversation.turn === 0 ? { turns: [] } : await store.turns.past(conversationId);
  const earlier = message ? undefined : await store.turns.lastMessage(conversationId);
  const carriedOn =
    earlier?.input.name === 'message' && earlier.reply.kind !== 'blocked' ? earlier.input.payload : undefined;
  const { instructions, tool, outputSchema, model } = message ?? carriedOn ?? {};
  const outcomes = outcomesOf(records, closed);
  return {
    conversationId,
    messageId,
    conversation,
    message,
    options: { instructions, tool, outputSchema, model },
    now: opening.at,
    timeZone: conversation.timeZone ?? config.timeZone,
    language: languageIn(conversation, config),
    step: step.request.step,
    past,
    entries: entriesOf(records, outcomes),
    newlyEnded: unshown(records, outcomes).map(({ callId }) => callId),
    // A wait that lapsed before the turn began is no result of its own.
    outcomes: outcomes.filter(({ status, fault }) => status !== 'skipped' || fault),
    mustAnswer: only === 'answer',
    attempt,
    lastAttempt: attempt >= MODEL_ATTEMPTS,
    signal,
  };
}
