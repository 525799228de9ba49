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
  /** The API has taken the request, and has yet to carry it out. */
  | 'accepted'
  | 'unknown'
  | 'skipped'
  | 'denied'
  | 'expired'
  /** The store was restored, so a waiting write can no longer be trusted. */
  | 'voided'
  /** The user changed a waiting call, or called it off. */
  | 'withdrawn'
  /** Its tool or its facts are no longer those that were agreed to. */
  | 'changed'
  /** It waits behind a write that is still running. */
  | 'queued'
  /** An approver's edit was not valid, so the call waits on as it was. */
  | 'badEdit'
  | 'settledOk'
  | 'settledFailed';

export type Part =
  /** The text of the turn's last proposal, or of its notice. */
  | { say: 'text' }
  /** What the model wrote beside the calls that are to be confirmed, if anything. */
  | { say: 'intro' }
  /** The turn's calls, or only these, in Errand's own words: by template where there is one. */
  | { say: 'outcomes'; callIds?: string[] }
  /** One question for all open tasks. If the model has `asked` already, only its buttons. `own` rules out the model's words. */
  | { say: 'question'; asked?: true; own?: true }
  /** The exact arguments of each call that waits for the user. Shown `again`, it says how to answer. */
  | { say: 'confirmation'; again?: true }
  /** That calls wait for an approver, a client or a job. */
  | { say: 'waiting' }
  | { say: 'phrase'; phrase: Phrase }
  /** `parameters` are those at fault in a `badEdit`. */
  | { say: 'call'; phrase: CallPhrase; call: Pick<EndedCall, 'callId' | 'tool' | 'args'>; parameters?: string[] };

/** A call that the gate ended without running it. */
export interface ClosedCall extends Omit<CallOutcome, 'view' | 'fetchedAt'> {
  /** A newer wait has taken its place, so a Reply's `calls` leaves it out. */
  superseded?: true;
}

export interface Draft {
  kind: Reply['kind'];
  stopReason: string;
  /** With no parts the turn is silent: it is recorded, and nobody is told. */
  parts: Part[];
  closed: ClosedCall[];
  /** The ids of the calls that began to wait in this turn. */
  newWaits: string[];
}
