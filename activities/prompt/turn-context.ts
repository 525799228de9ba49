// What a proposer, and the prompt that it builds, know about the turn.
import type { CallOutcome } from '../../protocol/call.js';
import type { CheckContext } from '../../protocol/checks.js';
import type { Conversation } from '../../protocol/conversation.js';
import type { Usage } from '../../protocol/reply.js';
import type { Message } from '../../protocol/signals.js';
import type { Entry } from '../../protocol/transcript.js';
import type { Past } from '../../store/store.js';

/** All that one step of a turn knows. */
export interface TurnContext {
  conversationId: string;
  messageId: string;
  conversation: Conversation;
  /** The message that began this turn. Missing when a decision or a result did. */
  message?: Message;
  /** The options (`instructions`, `tool`, `outputSchema`, `model`) of the message whose work this turn carries on. */
  options: Pick<Message, 'instructions' | 'tool' | 'outputSchema' | 'model'>;
  /** The turn's clock, in epoch milliseconds. */
  now: number;
  timeZone: string;
  language: string;
  /** Counts this turn's proposals from 0. */
  step: number;
  /** The summary and the turns that it does not cover. */
  past: Past;
  /** This turn so far. */
  entries: Entry[];
  /** The calls that have ended in this turn. */
  outcomes: CallOutcome[];
  /** The `callId` of each call whose end is in `entries`, and was in no earlier request to a model. */
  newlyEnded: string[];
  /** Set at a limit: the proposal must be an answer, with no calls. */
  mustAnswer: boolean;
  /** Counts this step's attempts from 1. */
  attempt: number;
  /** If set, a transient failure must not be thrown, since nothing would try again. */
  lastAttempt: boolean;
  /** USD that the conversation has spent today, this turn included. */
  spentUsd(): number;
  /** Records one model request, whether or not it succeeded. */
  meter(usage: Usage): void;
  /** Text on its way to readers. It is held back where guardrails require. */
  stream: { text(delta: string): void; reasoning(delta: string): void; reset(): void };
  signal: AbortSignal;
}

/** The conversation since its summary, this turn included. */
export const entriesSoFar = ({ past, entries }: Pick<TurnContext, 'past' | 'entries'>) => [
  ...past.turns.flatMap((turn) => turn.entries),
  ...entries,
];

export function checkContextOf({ conversationId, messageId, conversation, signal, meter }: TurnContext): CheckContext {
  return { conversationId, messageId, userId: conversation.owner, context: conversation.context, signal, meter };
}
