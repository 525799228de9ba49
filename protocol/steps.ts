// What the workflow asks of its activities, and the facts that they give back. Results are kept in Temporal's history,
// so they hold only what the gate needs, and leave out whatever has its usual value.
import type { FaultKind } from './call.js';
import type { Call, Conversation, Limits, Wait } from './conversation.js';
import type { ClosedCall, Draft } from './draft.js';
import type { Refusal } from './refusal.js';
import type { CallStatus, EndedCall, Reply } from './reply.js';
import type { Input } from './signals.js';
import type { Proposal } from './transcript.js';

/** A signal in the inbox. Its payload is not trusted until it has been admitted. */
export interface Item {
  id: string;
  name: Input['name'];
  payload: unknown;
  receivedAt: number;
  /** It arrived while earlier work was unfinished, so its sender had not seen that work's reply. */
  queued?: true;
  cancelled?: true;
}

/** Whether a `cancel` stops this item's turn. */
export const isCancellable = ({ name }: Item) => name === 'message' || name === 'decision' || name === 'result';

/** The turn that a step belongs to. */
export interface StepRef {
  conversationId: string;
  turn: number;
  messageId: string;
  runId: string;
  storeId?: string;
  /** Attempts made locally before this activity was scheduled. */
  tried?: number;
}

/** The failure type of a step that finds its turn already committed, or gone from the store. */
export const OVERTAKEN = 'Overtaken';

/** The model's name among the conversation's `slow` steps. No tool can have it. */
export const MODEL = '(model)';

export interface AdmitRequest {
  conversation: Conversation;
  item: Item;
  /** The item is a message that steers the running turn. */
  joining?: true;
  /** The item's turn began before, and was overtaken. By then it may have set off a write. */
  again?: { wrote: boolean };
  /** The worker may go on to the turn's first steps. */
  runAhead?: true;
}

export interface Admitted {
  /**
   * `failed`: admission itself went wrong.
   * `lost`: the store no longer has the turn's steps, so nobody can say what they did.
   */
  verdict: 'accepted' | 'blocked' | 'bound_changed' | 'cancelled' | 'failed' | 'lost';
  at: number;
  language?: string;
  /** The start of a message's text, if a guardrail changed it. */
  text?: string;
  /** The call that a settlement is about. */
  settled?: Pick<EndedCall, 'callId' | 'tool' | 'args'>;
  /** The store has fewer turns than the workflow: it was restored from a backup. */
  behind?: true;
  /** Waiting calls that the journal has already: an earlier run was terminated while it sent them. */
  sent?: string[];
  /** Waiting calls of client tools whose tool or policy has changed since they were proposed. */
  outdated?: string[];
}

export interface Admission {
  /** The stored state, if it is ahead of the workflow's. */
  load?: Conversation;
  /** A waiting write of `load` has gone out, and this signal gets no turn that could tell the user. */
  untold?: true;
  storeId?: string;
  limits?: Limits;
  /** Takes the place of the item's own. A replay knows a decision's `callId` only once the call waits. */
  payload?: Input['payload'];
  /** Missing for a duplicate, or for a signal that was refused. */
  admitted?: Admitted;
  /** The steps that have been run ahead, by their keys. */
  ahead?: Record<string, Early>;
}

/** Why a step's first attempt failed, and how long to wait before the next. */
export interface Setback {
  cause: string;
  delayMs?: number;
}

export type Early = { result: unknown } | { setback: Setback };

export function setbackOf(failure: { message: string; details?: unknown[] | null } | undefined): Setback {
  const delayMs = failure?.details?.[0];
  return {
    cause: failure?.message.slice(0, 80) ?? 'it was interrupted',
    ...(typeof delayMs === 'number' && { delayMs }),
  };
}

// A step's key within its turn. A proposal made before a steering message joined does not stand for one made after.
export const proposeKey = ({ step, heard }: ProposeRequest) => `propose:${step}:${heard.length}`;
export const executeKey = ({ call }: ExecuteRequest) => `execute:${call.callId}`;

export interface ProposeRequest {
  conversation: Conversation;
  step: number;
  closed: ClosedCall[];
  mustAnswer: boolean;
  /** Ids of steering messages that have joined the turn, or were waited for in vain. */
  heard: string[];
}

/** A proposed call after merging, validation and grounding. */
export interface ProposedCall extends Call {
  /** The `callId` of the task or wait that this carries on. */
  continues?: string;
  missing?: string[];
  invalid?: string[];
  /** It supplies or corrects a valid value. */
  progress?: true;
  confirm?: 'user' | 'approver';
  /** One of its values is found only in a tool's result. */
  fromResult?: true;
  refused?: FaultKind;
}

export interface Proposed extends Pick<Proposal, 'answer' | 'ending' | 'stopReason'> {
  calls?: ProposedCall[];
  /** A short hash of each call that only the model can mend. */
  broken?: string[];
  /** The tools whose tasks and waits the user has called off. */
  drop?: string[];
  handover?: true;
  /** It has an `ending` and no text of its own. */
  wordless?: true;
  /** Whether the model took too long for a local activity, if that has changed. */
  slow?: boolean;
}

export type Stop = 'cancelled' | 'deadline' | 'input_guardrail' | 'error';

/** `steer` names a steering message that is on its way to the workflow. */
export type ProposeResult = Proposed | { stop: Stop } | { steer: string };

export interface ExecuteRequest extends Pick<Conversation, 'owner' | 'context'> {
  call: Call | Wait;
}

export interface Executed {
  status: CallStatus;
  cached?: true;
  httpStatus?: number;
  /** The result has a template, so the model need not word it. */
  templated?: true;
  slow?: true;
}

export interface CommitRequest {
  conversation: Conversation;
  draft: Draft;
}

export interface Committed {
  reply: Reply;
  at: number;
}

export interface Activities {
  admit(ref: StepRef, request: AdmitRequest): Promise<Admission>;
  propose(ref: StepRef, request: ProposeRequest): Promise<ProposeResult>;
  execute(ref: StepRef, request: ExecuteRequest): Promise<Executed>;
  commit(ref: StepRef, request: CommitRequest): Promise<Committed>;
  /** Tells the senders of signals that never reached the inbox. */
  refuse(ref: StepRef, request: { messageIds: string[]; refusal: Refusal }): Promise<void>;
}
