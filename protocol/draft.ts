// A reply as the gate decides it: what to say, not yet in which words.
import type { CallOutcome } from './call.js';
import type { EndedCall, Reply } from './reply.js';

export type Phrase =
  /** Asks whether to go on with the open tasks. */
  | 'continue'
  | 'gaveUp'
  /** The user called the open tasks off. */
  | 'dropped'
  | 'noTool'
  | 'cancelled'
  | 'human'
  | 'blockedInput'
  | 'blockedOutput'
  | 'boundChanged'
  | 'budget'
  | 'deadline'
  | 'error';

/** Said about one call. */
export type CallPhrase =
  | 'done'
  | 'unknown'
  | 'skipped'
  | 'denied'
  | 'expired'
  /** The store was restored, so a waiting write can no longer be trusted. */
  | 'voided'
  /** The user changed a call that was waiting for an approver. */
  | 'withdrawn'
  /** An approver's edit was not valid, so the call waits on as it was. */
  | 'badEdit'
  | 'settledOk'
  | 'settledFailed';

export type Part =
  /** The text of the turn's last proposal, or of its notice. */
  | { say: 'text' }
  /** The turn's calls in Errand's own words: by template where there is one. */
  | { say: 'outcomes'; only?: 'writes' }
  /** One question for all open tasks. */
  | { say: 'question' }
  /** The exact arguments of each call that waits for the user. */
  | { say: 'confirmation' }
  /** That calls wait for an approver or a client. */
  | { say: 'waiting' }
  | { say: 'phrase'; phrase: Phrase }
  | { say: 'call'; phrase: CallPhrase; call: Pick<EndedCall, 'callId' | 'tool' | 'args'> };

/** A call that the gate ended without running it. */
export interface ClosedCall extends Omit<CallOutcome, 'view' | 'fetchedAt'> {
  /** A confirmation that a newer one has replaced. Only the journal needs to hear of it. */
  superseded?: true;
}

export interface Draft {
  kind: Reply['kind'];
  stopReason: string;
  /** With no parts the turn is silent: it is recorded, and nobody is told. */
  parts: Part[];
  closed: ClosedCall[];
}
