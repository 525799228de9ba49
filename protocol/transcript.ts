// The record of a turn: what the model is shown later, and what traces and exports are made from.

import type { CallOutcome, FactRead } from './call.js';
import type { Hint } from './conversation.js';
import type { Button, Usage } from './reply.js';
import type { Attachment, Input } from './signals.js';

/** What a provider needs back with its own messages, such as reasoning or signatures. It goes to no other provider. */
export interface Extras {
  provider: string;
  data: Record<string, unknown>;
}

export interface EntryCall {
  /** Unique in the conversation, and acceptable to every provider: nine letters and digits. */
  id: string;
  name: string;
  /** JSON text. */
  arguments: string;
  extras?: Extras;
}

/** What Errand told the model beside a message, by subject. The text is empty where it is looked up for each request. */
export type Notes = Record<string, string>;

/** What a request added to its last entry. Later requests repeat it, so that each begins with the one before. */
export interface Annotations {
  notes?: Notes;
  /** The shortlist of tools from here on. */
  offered?: string[];
}

/** A message in no provider's form. Each call of an assistant entry has its `tool` entry straight after. */
export type Entry =
  | ({ role: 'user'; text: string; attachments?: Attachment[] } & Annotations)
  | { role: 'assistant'; text: string; calls?: EntryCall[]; extras?: Extras }
  | ({ role: 'tool'; id: string; text: string } & Annotations);

/** A proposer's answer, before anything in it has been checked. */
export interface Proposal {
  by: 'plain' | 'model' | 'rules' | 'caller' | 'custom';
  /** The answer; or, beside calls, perhaps the wording of the next question. */
  text?: string;
  /**
   * `arguments` is JSON text as it came, possibly broken. `fresh` asks to pass the cache by, and `asIs` to go on without
   * the values that were refused. `hints` are by parameter. With `progress`, a turn that gives no value is no stall.
   */
  calls?: {
    name: string;
    arguments: string;
    extras?: Extras;
    fresh?: true;
    asIs?: true;
    hints?: Record<string, Hint>;
    progress?: true;
  }[];
  /** What the rules say before whatever the calls lead to, such as which words they could not use. */
  remark?: string;
  /** Answers that the rules offer beside their `text` or `remark`. */
  buttons?: Button[];
  extras?: Extras;
  /** The whole message was a yes, a no, or a "never mind". `calls` may hold its reading as a parameter's value. */
  answer?: 'yes' | 'no' | 'drop';
  /** With no calls: `outcomes` has Errand word this turn's results; the others are the reply's kind. */
  ending?: 'outcomes' | 'question' | 'fallback' | 'blocked' | 'error';
  /** Unless `completed`: `length`, `refusal`, `budget`, … */
  stopReason?: string;
  /** The value that fits the message's `outputSchema`. */
  output?: unknown;
  /** The model that answered, a hash of what it was asked, notes aside, and the shortlist if that changed. */
  model?: { name: string; promptHash?: string; offered?: string[] };
  /** What was new in the model's request: Errand's notes, and the calls that had ended, by `callId`. */
  told?: { notes: Notes; ended: string[] };
}

/** A proposed call as the transcript shows it, with the answer it gets if it does not run in that step. */
export interface ShownCall extends EntryCall {
  callId: string;
  note?: string;
  /** Why it may not run. */
  refusal?: string;
  /** The team's own words for that, and the rule or hook that they come from. */
  reason?: string;
  rule?: string;
}

export type StepRecord =
  /** `input` is as the guardrails left it. `at` is the turn's clock, which a replay sets; `startedAt` is real time. */
  | {
      kind: 'input';
      messageId: string;
      input: Input;
      at: number;
      startedAt: number;
      blocked?: true;
      /** The message was sent before its sender had seen the confirmation that was then waiting. */
      early?: true;
      /** It did not come through Errand's client. `input` cannot tell, since a message's stamp is not kept. */
      bare?: true;
    }
  | {
      kind: 'proposal';
      step: number;
      proposal: Proposal;
      calls: ShownCall[];
      usage: Usage;
      ms: number;
      facts?: FactRead[];
    }
  /** A model step that failed and was tried again. */
  | { kind: 'attempt'; usage: Usage }
  | { kind: 'call'; outcome: CallOutcome; ms: number; facts?: FactRead[] }
  /** A call that was dispatched, or checked again, and has not ended. */
  | { kind: 'dispatch'; callId: string; ms: number; facts?: FactRead[] };
