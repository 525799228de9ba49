// A call, from the moment that it has all its parameters to its outcome.
import type { Args, EndedCall, Pending } from './reply.js';

/** Who can agree to a call. */
export type Party = 'user' | 'approver';

/** What `authorize` finds out about a call that someone must agree to. If any of it changes, they are asked again. */
export interface Terms {
  /** Of the tool as it was configured then. */
  fingerprint?: string;
  /** The call in the words that they are shown. */
  summary?: string;
  /** The same for `proposed`. */
  proposedSummary?: string;
  /** A hash of what the tool's `confirmation` template said, if it has one. */
  reading?: string;
  /** Who has agreed so far. */
  agreed?: Party[];
  needsApprover?: true;
}

/** A task with all its parameters, bound ones aside. */
export interface Call extends Terms {
  callId: string;
  tool: string;
  args: Args;
  /** The arguments before a hook replaced them. A model is shown only these. */
  proposed?: Args;
  effect: 'read' | 'write';
  /** The caller's own program runs the tool. */
  client?: true;
  /** One of Errand's own tools. */
  builtin?: true;
  /** Its success adds to the conversation's context. */
  sets?: true;
  /** The cache must not answer. */
  fresh?: true;
  /** A read that runs beside a write. Its result may be out of date at once, so it is not cached. */
  racesWrite?: true;
  /** The running call that it must not pass, since it replaces a write that was queued behind that one. */
  follows?: string;
  /** Of the team's workflow that runs it. */
  workflowId?: string;
  /** The team's words for the failure of a job that is `held`. The journal does not keep them. */
  failure?: string;
}

export interface Wait extends Call {
  waitingFor: Pending['waitingFor'];
  /** A job has none: the worker that watches it says when its time is up. */
  expiresAt?: number;
  /** The job ended while a person was in charge. The user is told once the assistant is back. */
  held?: true;
  /** Behind a running write, the writes that go once it has succeeded. */
  next?: Call[];
}

/** A call's arguments as its proposer knows them. */
export const argsAsProposed = ({ args, proposed }: Pick<Call, 'args' | 'proposed'>) => proposed ?? args;

/** Who has agreed to a call once the party that it waits for has. */
export const agreedWith = ({ agreed = [], waitingFor }: Wait): Party[] => [
  ...agreed,
  waitingFor === 'approver' ? waitingFor : 'user',
];

/** Whether the call has been dispatched, so that only a `result` can end it. */
export const isRunning = (call: Call | Wait) =>
  'waitingFor' in call && (call.waitingFor === 'client' || call.waitingFor === 'job');

/** The writes behind a running call. They wait for whatever it waits for. */
export const queuedBehind = ({ next = [], waitingFor }: Wait): Wait[] => next.map((call) => ({ ...call, waitingFor }));

export const isJob = ({ waitingFor }: Wait) => waitingFor === 'job';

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
  /** A rule of the policy could not be judged, as when its fact was not found. */
  | 'unchecked'
  | 'unsettled'
  /** Whoever ran it said that it failed. */
  | 'reported'
  /** The same call is still running. */
  | 'running'
  /** The same signal has made the same write already. */
  | 'made'
  /** A write before it did not succeed. */
  | 'earlier';

export interface CallOutcome extends EndedCall, Pick<Call, 'proposed'> {
  effect: 'read' | 'write';
  /** Set for Errand's own tools, which a Reply leaves out. */
  builtin?: true;
  fault?: FaultKind;
  httpStatus?: number;
  /** The rule or hook that refused it. */
  rule?: string;
  /** The team's own words for that refusal, if the user is to get them. */
  reason?: string;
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
