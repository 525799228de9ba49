// Errand's own words: everything that it says without a model.

import type { CallOutcome } from '../../../protocol/call.js';
import type { Conversation } from '../../../protocol/conversation.js';
import type { Part } from '../../../protocol/draft.js';
import type { Args, Button } from '../../../protocol/reply.js';
import type { Message } from '../../../protocol/signals.js';
import type { Proposal } from '../../../protocol/transcript.js';

export interface ReplyFacts {
  parts: Part[];
  /** As the turn leaves it. */
  conversation: Conversation;
  /** The turn's last proposal, or a notice as `{ by: 'caller', text }`. */
  proposal?: Proposal;
  /** What the rules said and offered beside the turn's calls. */
  aside?: Pick<Proposal, 'remark' | 'buttons'>;
  /** The model's text beside the calls that are to be confirmed. */
  intro?: string;
  /** The turn's calls, those of built-in tools aside. */
  outcomes: CallOutcome[];
  /** Reads the whole result of a call, for a template. */
  resultOf(callId: string): Promise<string | undefined>;
  now: number;
}

/** A call that someone is to agree to. */
export interface Confirmable {
  tool: string;
  args: Args;
  facts: Args;
}

export interface Wording {
  /** The call as a confirmation shows it. `names` gives the names of its identifiers, by their values. */
  summaryOf(call: Confirmable & { names: Record<string, string>; language: string }): string;
  /** Changes if the tool's `confirmation` template would read differently, in any language. Missing if it has none. */
  readingOf(call: Confirmable): string | undefined;
  /** The language of the turn that a message begins: forced by the configuration or by instructions, else detected, else held. */
  languageOf(message: Pick<Message, 'text' | 'instructions'>, conversation: Conversation): Promise<string>;
  /** Words a draft, and never gives empty text. */
  reply(facts: ReplyFacts): Promise<{ text: string; buttons?: Button[] }>;
}
