// What the workflow asks of its activities, and the facts that they give back. Results are kept in Temporal's history,
// so they hold only what the gate needs, and leave out whatever has its usual value.
import type { Call, Party, Wait } from './call.js';
import { canonical } from './canonical.js';
import type { Conversation, Limits, Notice, Task } from './conversation.js';
import type { ClosedCall, Draft } from './draft.js';
import type { Recovery } from './recovery.js';
import type { Refusal } from './refusal.js';
import type { Args, CallStatus, EndedCall, Reply } from './reply.js';
import type { Input } from './signals.js';
import type { Proposal } from './transcript.js';

/** A signal in the inbox. Its payload is not trusted until it has been admitted. */
export interface Item {
  id: string;
  name: Input['name'];
  payload: unknown;
  /** An admission has replaced the payload, so the marks in it are Errand's own. */
  marked?: true;
  receivedAt: number;
  /** It arrived while earlier work was unfinished, so its sender had not seen that work's reply. */
  queued?: true;
  /** A `cancel` has reached it: for all that is open, or for its `turn` alone. */
  cancelled?: true | 'turn';
  /** For a `send` update: the `messageId` of the last reply that an update had returned when this one came. */
  after?: string;
  /** It delivers a timed notice, and comes from the workflow's own timer. */
  due?: true;
}

/** Reads one field of a payload that may be anything. */
export const peek = (payload: unknown, key: string): unknown =>
  (payload as Record<string, unknown> | null | undefined)?.[key];

/** Whether a signal sets or removes a timed notice. Its `id` then names the notice, and a repeat is a new act. */
export const editsNotice = (name: Input['name'], payload: unknown) =>
  name === 'notify' && (peek(payload, 'at') !== undefined || peek(payload, 'text') === '');

/** The id by which a repeat of this signal is known, if its sender gave one. */
export function givenId(name: Input['name'], payload: unknown): string | undefined {
  const id = editsNotice(name, payload) && peek(payload, 'noticeId') === undefined ? undefined : peek(payload, 'id');
  return typeof id === 'string' ? id : undefined;
}

/** The message of a `send` update. With no id of its own it has the update's, which Temporal knows for one run only. */
export const sentMessage = (payload: unknown, updateId: string | null | undefined): unknown =>
  typeof payload === 'object' ? { ...payload, id: peek(payload, 'id') ?? updateId } : payload;

/**
 * The id of the `count`th signal that came without one. A Temporal reset delivers signals again to a run with another
 * id, so this rests on the first run of the chain. A reset may also leave signals out, hence the payload's checksum.
 */
export function signalId(firstRunId: string, count: number, payload: unknown): string {
  let sum = 0;
  for (const character of canonical(payload)) sum = (Math.imul(sum, 31) + character.charCodeAt(0)) >>> 0;
  return `${firstRunId}-${count}-${sum.toString(36)}`;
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
  assistant?: string;
  /** Attempts made locally before this activity was scheduled. */
  tried?: number;
}

/** The model's name among the `slow` steps. No tool can have it. */
export const MODEL = '(model)';

export interface AdmitRequest {
  conversation: Conversation;
  item: Item;
  /** The run from which this one has continued as new, however many runs ago. */
  firstRunId?: string;
  /** The item is a message that steers the running turn. */
  joining?: true;
  /** The item's turn began before, and then found the store changed. By then it may have dispatched a write. */
  restart?: { wrote: boolean };
}

export interface Admitted {
  /** `failed`: admission itself went wrong. `stopped`: a `cancel` for this turn alone has come. */
  verdict: 'accepted' | 'blocked' | 'bound_changed' | 'cancelled' | 'stopped' | 'failed';
  at: number;
  language?: string;
  /** The start of a message's text, or a decision's reason, if a guardrail changed it. A blocked reason is empty. */
  text?: string;
  /** The message was sent before its sender had seen the latest confirmation, so it cannot be an answer to it. */
  early?: true;
  /** The call that a settlement is about. */
  settled?: Pick<EndedCall, 'callId' | 'tool' | 'args'>;
  /** The timed notice that a `notify` sets. */
  notice?: Pick<Notice, 'messageId' | 'at'>;
  /** Jobs that the state lacks, because the turn that began them was terminated. */
  strays?: Wait[];
}

export interface Admission {
  recovery?: Recovery;
  storeId?: string;
  assistant?: string;
  limits?: Limits;
  /** The tools, and the model, that this worker does not know to be quick enough for a local activity. */
  slow?: string[];
  /** Takes the place of the item's own. A replay knows a decision's `callId` only once the call waits. */
  payload?: Input['payload'];
  /** Missing for a duplicate, or for a signal that was refused. */
  admitted?: Admitted;
  refusal?: Refusal;
}

export interface ProposeRequest {
  conversation: Conversation;
  step: number;
  closed: ClosedCall[];
  /** `answer`: no calls may follow. `calls`: a template is the answer, so any text is thrown away. */
  only?: 'answer' | 'calls';
  /** Ids of steering messages that have joined the turn, or were waited for in vain. */
  heard: string[];
}

/** A proposed call after merging, validation, grounding and, if it is complete, `authorize`. */
export interface ProposedCall
  extends Call,
    Partial<Pick<Task, 'missing' | 'invalid' | 'ungrounded' | 'offer' | 'hints'>> {
  /** The `callId` of the task or wait that this carries on. */
  continues?: string;
  /** It is the waiting call of its `callId`, unchanged, with all its values given again or only some. */
  repeats?: 'whole' | 'partly';
  /** It supplies or corrects a valid value. */
  progress?: true;
  /** A model gave a value that is invalid or ungrounded, and may be able to mend it. */
  slip?: true;
  waitingFor?: Party;
  refused?: Pick<ClosedCall, 'status' | 'fault' | 'rule'>;
}

export interface Proposed extends Pick<Proposal, 'answer' | 'ending' | 'stopReason'>, Slowness {
  calls?: ProposedCall[];
  /** A short hash of each call that only the model can mend. */
  broken?: string[];
  /** The tools whose tasks and waits the user has called off. */
  drop?: string[];
  handover?: true;
  /** Code has found agreement in the message, beside something else. The model is its second reader. */
  agrees?: true;
  /** It has no text of its own. */
  wordless?: true;
  /** Its text asks a question. */
  asks?: true;
  /** Rules made it, so there is no model to word anything. */
  offline?: true;
}

export interface Slowness {
  /** It took too long for a local activity. */
  slow?: true;
  /** It took longer than a bare signal should be held up. */
  long?: true;
}

/** `stopped` is a `cancel` for the running turn alone. */
export type Stop = 'cancelled' | 'stopped' | 'deadline' | 'input_guardrail' | 'error';

/** `steer` names a steering message that is on its way to the workflow. */
export type ProposeResult = Proposed | { stop: Stop } | { steer: string };

export interface ExecuteRequest extends Pick<Conversation, 'owner' | 'context' | 'language'> {
  /** A running call that is `held` gets its outcome in the journal, and waits on. */
  call: Call | Wait;
}

export interface Ended {
  status: CallStatus;
  cached?: true;
  httpStatus?: number;
  /** The start of the stored result, for readers of the history. The gate has no use for it. */
  result?: string;
  rule?: string;
  /** The result has a template, so the model need not word it. */
  templated?: true;
  /** What it adds to the conversation's context. */
  context?: Args;
}

/** The call has not ended: it is running, or someone has yet to agree to it as it now is. */
export interface Pended {
  waitingFor: Wait['waitingFor'];
  /** With another `callId`, it has changed since it was agreed to, and takes the place of the earlier call. */
  changes: Partial<Call>;
}

export type Executed = (Ended | Pended) & Slowness;

export interface CommitRequest {
  conversation: Conversation;
  draft: Draft;
}

export interface Committed {
  reply: Reply;
  at: number;
}

/** How a `send` update ends. */
export type Answer = Reply | { code: Refusal['code'] | 'not_found' | 'id_taken'; detail: string };

export interface Activities {
  admit(ref: StepRef, request: AdmitRequest): Promise<Admission>;
  propose(ref: StepRef, request: ProposeRequest): Promise<ProposeResult>;
  execute(ref: StepRef, request: ExecuteRequest): Promise<Executed>;
  commit(ref: StepRef, request: CommitRequest): Promise<Committed>;
  /** Tells the senders of signals that they get no turn. */
  refuse(ref: StepRef, request: { messageIds: string[]; refusal: Refusal }): Promise<void>;
  /** Fetches the stored reply to `ref.messageId`, for the user who sent it. */
  answer(ref: StepRef, request: { userId?: string }): Promise<Answer>;
}
