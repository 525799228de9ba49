// What Errand keeps outside Temporal. Times are epoch milliseconds. Each method is atomic.

import type { Reason } from '../protocol/attention.js';
import type { FaultKind } from '../protocol/call.js';
import type { Conversation } from '../protocol/conversation.js';
import type { ConversationEvent, StoredEvent } from '../protocol/events.js';
import type { Job } from '../protocol/job.js';
import type { Quota } from '../protocol/policy.js';
import type { PrivateValues } from '../protocol/private.js';
import type { Args, CallStatus, Phase, Reply } from '../protocol/reply.js';
import type { Attachment, Input } from '../protocol/signals.js';
import type { ListedConversation } from '../protocol/staff.js';
import type { Tally } from '../protocol/tally.js';
import type { Entry, StepRecord } from '../protocol/transcript.js';

/** Names one try at a turn. `turn` is the number that the turn will have once committed. */
export interface TurnKey {
  conversationId: string;
  turn: number;
  messageId: string;
}

/** A finished step. `result` is what the workflow was told. */
export interface Step {
  name: string;
  result: unknown;
  record: StepRecord;
}

/** Word of a signal, for activities that cannot hear signals while they run. */
export interface Interrupt {
  kind: 'cancel' | 'steer';
  messageId: string;
  /** For a cancel that stops only the running turn, that turn's number. */
  onlyTurn?: number;
}

/** The summary, and the entries of each later turn that has any, oldest first. */
export interface Past {
  summary?: string;
  turns: { turn: number; entries: Entry[] }[];
}

export interface TurnRecord {
  turn: number;
  messageId: string;
  input: Input;
  at: number;
  reply: Reply;
  /** The reply of a silent turn is in no transcript, stream or channel. */
  silent: boolean;
  trace: StepRecord[];
}

/** `waiting` has not been sent. `sending` has been claimed, and may have been. `running` has, and awaits its result. */
export type JournalStatus = CallStatus | 'waiting' | 'sending' | 'running';

/** One call: the write journal, the read cache and the operator's list are all made of these. */
export interface CallRecord {
  callId: string;
  conversationId: string;
  tool: string;
  /** Without bound values. */
  args: Args;
  /** Equal for identical writes; for a read, the key of the cache. */
  signature: string;
  effect: 'read' | 'write';
  status: JournalStatus;
  cached: boolean;
  fault?: FaultKind;
  httpStatus?: number;
  /** When the call began; for a cached one, when its result was fetched. */
  at: number;
  /** Until when a read's result may be reused. */
  freshUntil?: number;
  /** It is `unknown` only in that nobody has renewed its claim for some seconds. `finish` can still move it on. */
  lapsed?: true;
  /** The signal whose turn ran it. */
  messageId?: string;
  /** Who approved or denied it. */
  by?: string;
  /** The `note` of that decision. No model, user or session is shown it. */
  staffNote?: string;
  /** Who found out its outcome, after that was `unknown`. */
  settledBy?: string;
  /** The rule or hook that refused it. */
  rule?: string;
}

export interface CallWithBody extends CallRecord {
  /** The result, or the detail of a failure. */
  body?: string;
  /** What the model is told of the response besides its body. */
  note?: string;
  /** For a call that the cache answered, the call that holds the body, which is not stored again. */
  resultOf?: string;
}

export interface TranscriptLine {
  role: 'user' | 'assistant';
  text: string;
  messageId: string;
  at: number;
  author?: string;
}

export interface Commit extends TurnRecord {
  conversationId: string;
  runId: string;
  /** The state after the turn. */
  conversation: Conversation;
  /** Ids of messages that joined this turn. They get its reply. */
  joined: string[];
  entries: Entry[];
  lines: TranscriptLine[];
  /**
   * Calls that began to wait, ended without running, or were settled. A record replaces a `waiting` one; `ok` or
   * `failed` also replaces the status of an `unknown` one, and any outcome that of a `running` one. Any other stays.
   */
  calls: CallRecord[];
  /** Whether the conversation's cached reads are void. */
  voidCache: boolean;
  tallies?: Tally[];
  /** Pushed to the channel, one for each reason. */
  alerts?: { channel: string; reasons: Reason[] };
  /** Each stands until another replaces it, or the assistant has the conversation again. */
  handover?: { summary?: string; by?: string };
}

export interface Conversations {
  /** The stored state, and the turn that handled `messageId` if one did. `working` is set while a turn has steps. */
  look(
    conversationId: string,
    messageId?: string,
  ): Promise<{
    conversation?: Conversation;
    working: boolean;
    lastSeq: number;
    handled?: TurnRecord;
    interrupt?: Interrupt;
  }>;
  /**
   * Creates the conversation if it is new, so that steps and events can be kept. False if this run is barred. Throws
   * while the conversation is being restarted.
   */
  ensure(conversationId: string, runId: string): Promise<boolean>;
  /** Gives a conversation with no committed turn to another assistant than the top level. */
  assign(conversationId: string, assistant: string): Promise<void>;
  /** Does nothing if that message was handled already. A cancel replaces a steer, never the reverse. Lapses in 30 s. */
  interrupt(conversationId: string, interrupt: Interrupt): Promise<void>;
  /** Oldest first. `next` is present only if more lines follow. */
  transcript(
    conversationId: string,
    page: { limit: number; after?: string },
  ): Promise<{ lines: TranscriptLine[]; next?: string }>;
  /** Most recently active first; with `attention: true`, the longest waiting first. `after` is a row's `cursor`. */
  list(filter: {
    id?: string;
    phase?: Phase;
    attention?: boolean;
    assistant?: string;
    userId?: string;
    since?: number;
    after?: string;
    limit: number;
  }): Promise<(ListedConversation & { cursor: string })[]>;
  /** Ids of the conversations that match, read a page at a time. */
  ids(filter: { assistant?: string; userId?: string; since?: number }): AsyncIterable<string>;
  /** Ids of the conversations whose first turn this user has begun. They have no owner until it ends. */
  begunBy(userId: string): Promise<string[]>;
  /** The user who has begun this conversation's first turn, until that turn ends. */
  firstSender(conversationId: string): Promise<string | undefined>;
  /** The runs that `ensure` has seen. */
  runs(conversationId: string): Promise<string[]>;
  /**
   * Erases a conversation so that no byte of it stays in the store's files, and bars `runIds` from writing again.
   * With `scrub: false`, bytes may stay until `Store.scrub`.
   */
  forget(conversationId: string, runIds: string[], options?: { scrub: boolean }): Promise<boolean>;
}

export interface Turns {
  /**
   * The steps of this try, in the order saved, and whether readers have had text since the last commit. `undefined` if
   * the turn has been committed or the conversation erased.
   */
  read(key: TurnKey): Promise<{ steps: Step[]; interrupt?: Interrupt; streamed?: true } | undefined>;
  /**
   * Keeps a step, with a read's call record and any events, unless one of its name is there: the first wins and is
   * returned. `undefined` as for `read`.
   */
  save(
    key: TurnKey,
    step: Step,
    also?: { call?: CallWithBody; events?: ConversationEvent[] },
  ): Promise<Step | undefined>;
  /** Says, for a few seconds, that this worker is running these steps and no others. Each is a digest in hex. */
  lease(worker: string, steps: string[]): Promise<void>;
  /** Whether another worker's lease has this step. */
  isLeased(worker: string, step: string): Promise<boolean>;
  /**
   * Ends a turn: its record, handled ids, transcript, calls, events, state and any push to `conversation.replyTo`, at
   * once. It drops the conversation's steps, and an interrupt whose message it handled. It adds whatever `reset` and
   * `delta` make the streamed text equal the reply's, then the `reply` event. False, with nothing changed, if the store
   * already has this turn or a later one, or if the conversation or run was forgotten.
   */
  commit(commit: Commit): Promise<boolean>;
  past(conversationId: string): Promise<Past>;
  /** Replaces the summary with one that covers the turns up to `through`, unless a later one is there. */
  summarise(conversationId: string, summary: { text: string; through: number }): Promise<void>;
  /** The latest committed turn that a `message` began. */
  lastMessage(conversationId: string): Promise<TurnRecord | undefined>;
  /** Committed turns, oldest first, read a page at a time. */
  all(conversationId: string): AsyncIterable<TurnRecord & { entries: Entry[] }>;
}

export interface Calls {
  get(callId: string): Promise<CallWithBody | undefined>;
  /** The latest successful read with this signature that is still fresh at `now`. */
  cached(conversationId: string, signature: string, now: number): Promise<CallWithBody | undefined>;
  voidCache(conversationId: string): Promise<void>;
  /** A write with this signature whose status is `unknown`, `sending` or `running`. */
  unsettled(conversationId: string, signature: string): Promise<CallRecord | undefined>;
  /** A successful call with this signature that any try at this signal's turn made. */
  madeFor(conversationId: string, signature: string, messageId: string): Promise<CallWithBody | undefined>;
  /**
   * Turns a missing or `waiting` record into `sending`, durably, starts its lease and voids the conversation's cached
   * reads. True for exactly one caller; false for all if the conversation was erased, or has committed the turn `during`.
   * It takes `quotas` too, as of `call.at`. If one is exceeded, it gives that one and changes nothing.
   */
  claim(call: CallRecord, during?: number): Promise<boolean>;
  claim(call: CallRecord, during: number | undefined, quotas: Quota[] | undefined): Promise<boolean | Quota>;
  /** Records the outcome of a running call, durably, unless it has one. Gives the record as it then stands. */
  end(call: CallWithBody): Promise<CallWithBody | undefined>;
  /** Renews the lease of a `sending` record. */
  renew(callId: string): Promise<void>;
  /** Moves a `sending` record on, durably; back to `waiting` if it surely had no effect. Gives the record as it then stands. */
  finish(
    callId: string,
    end: Pick<CallWithBody, 'status' | 'fault' | 'httpStatus' | 'body' | 'note' | 'rule'>,
  ): Promise<CallWithBody | undefined>;
  /** Whole bodies of the conversation's successful calls, newest first, read a few at a time. */
  results(conversationId: string): AsyncIterable<string>;
  /** Newest first. `after` is a row's `cursor`. With `resultChars`, `result` is the start of the body. */
  list(filter: {
    conversationId?: string;
    assistant?: string;
    status?: JournalStatus;
    tool?: string;
    since?: number;
    after?: string;
    resultChars?: number;
    limit: number;
  }): Promise<(CallRecord & { assistant?: string; result?: string; cursor: string })[]>;
}

export interface Taker {
  /** What this call has taken before is not counted against it. */
  callId: string;
  now: number;
}

/**
 * The totals of the policy's limits, which outlive the conversations that added to them. A write takes its quotas in
 * `Calls.claim`, and gives them back when its record says that it failed or was not sent.
 */
export interface Quotas {
  /** The first that the call would exceed. Takes nothing. */
  exceeded(quotas: Quota[], taker: Taker): Promise<Quota | undefined>;
  /** For a read: takes all of them, durably, or none and gives the first that is exceeded. */
  take(quotas: Quota[], taker: Taker): Promise<Quota | undefined>;
}

export interface Events {
  /** With `during`, only while that turn is uncommitted, so that a worker that lags adds nothing after the reply. */
  append(conversationId: string, events: ConversationEvent[], during?: TurnKey): Promise<void>;
  /** Gives `limit` events or more, unless there are no further ones. */
  read(conversationId: string, page: { after: number; limit: number }): Promise<StoredEvent[]>;
  /**
   * Calls `wake` at once, in any process, when the conversation gets a commit (also a silent one), a refusal or an
   * interrupt, or is erased; and now and then besides. With `progress`, also for each event of a running turn. The
   * conversation need not exist yet. Returns how to stop.
   */
  watch(conversationId: string, wake: () => void, options?: { progress: boolean }): () => void;
}

export interface Attachments {
  /** The conversation need not exist yet. */
  put(conversationId: string, file: { name: string; mediaType: string; bytes: Uint8Array }): Promise<Attachment>;
  get(conversationId: string, id: string): Promise<Uint8Array | undefined>;
  /** Has the next pruning delete the file, unless a turn has used it. */
  release(conversationId: string, id: string): Promise<void>;
}

export interface Memory {
  /** Adds nothing if the user has that note or the conversation does not exist. Erasing it erases its notes. */
  add(userId: string, note: { text: string; conversationId: string }): Promise<void>;
  /** Newest first. */
  of(userId: string, limit: number): Promise<string[]>;
  /** Erases what any assistant has noted. */
  forget(userId: string): Promise<void>;
}

export interface Pauses {
  set(tool: string, paused: boolean): Promise<void>;
  all(): Promise<string[]>;
  ofEveryAssistant(): Promise<{ assistant: string; tool: string }[]>;
}

/** A reply or an alert that its channel has not taken yet. */
export interface Push {
  /** The same in every attempt. */
  id: string;
  conversationId: string;
  turn: number;
  /** Left out for the top level. */
  assistant?: string;
  channel: string;
  at: number;
  attempts: number;
  /** Why the latest attempt failed. */
  error?: string;
  abandoned?: true;
}

export interface Outbox {
  /** Calls `wake`, in any process, when a push to the channel may have become due. Returns how to stop. */
  watch(channel: string, wake: () => void): () => void;
  /** Milliseconds until a push is due, at most 0 if one is. */
  nextDue(channel: string): Promise<number | undefined>;
  /** Leases due pushes: of each conversation only the oldest. One that is not ended in time becomes due again. */
  take(channel: string, options: { limit: number; leaseMs: number }): Promise<(Push & { body: string })[]>;
  delivered(push: Push): Promise<void>;
  /** Keeps `push.error`, and makes it due again in `ms`. */
  postpone(push: Push, ms: number): Promise<void>;
  /** Keeps it, with `push.error`, only for operators to see. The conversation's next push becomes due. */
  abandon(push: Push): Promise<void>;
  /** Deletes a conversation's abandoned pushes, and gives their number. */
  dismiss(conversationId: string): Promise<number>;
  /** Adds the alert that this push is failing, for another channel. */
  alert(push: Push, channel: string): Promise<void>;
  /** Oldest first, of every assistant unless the filter names one. */
  list(filter: { conversationId?: string; assistant?: string; limit: number }): Promise<Push[]>;
}

/** With no `job`, it is the wake-up of a conversation that has a timed notice due. */
export interface DueJob {
  id: string;
  conversationId: string;
  job?: Job;
}

/** A job lasts from its dispatch until the commit of the turn that takes its end. */
export interface Jobs {
  /**
   * Records the call as `running` and adds its job, due in `ms`, durably. Changes nothing if the call has an outcome or a
   * job already. False, with nothing changed, if the conversation has `limit` other jobs that have not ended.
   */
  begin(call: CallRecord, job: Job, options: { ms: number; limit?: number }): Promise<boolean>;
  get(callId: string): Promise<Job | undefined>;
  of(conversationId: string): Promise<Job[]>;
  /** Whether any conversation waits for one of the team's workflows. */
  hasWorkflows(): Promise<boolean>;
  /** Calls `wake`, in any process, when a job may have become due. Returns how to stop. */
  watch(wake: () => void): () => void;
  /** Milliseconds until a job is due, at most 0 if one is. */
  nextDue(): Promise<number | undefined>;
  /** Leases due jobs. One that is not saved or postponed in time becomes due again. */
  take(options: { limit: number; leaseMs: number }): Promise<DueJob[]>;
  /** Makes it due in `ms`. Changes nothing if the job is gone, or if this would take its ending away. */
  save(job: Job, ms: number): Promise<void>;
  postpone(id: string, ms: number): Promise<void>;
  /** Makes those of these jobs due that have no ending yet. */
  hasten(callIds: string[]): Promise<void>;
}

/** A restart that is under way, as the worker that holds its lease knows it. */
export interface Restart {
  conversationId: string;
  /** A fencing token: a worker that takes the restart over gets another. */
  token: string;
  /** The runs whose signals the new run is to get, oldest first. */
  runIds: string[];
  forgotten: boolean;
}

/** A run that is recorded here is barred, as a forgotten one is: it writes nothing more, and is never restarted again. */
export interface Restarts {
  /** Nothing if the run is barred, or if the conversation has a restart under way. */
  begin(conversationId: string, run: { runId: string; taskQueue: string }): Promise<Restart | undefined>;
  /** Adds a run and renews the lease. Nothing if the restart has been taken over, or the conversation forgotten. */
  add(restart: Restart, runId: string): Promise<Restart | undefined>;
  /** Drops the record, unless the restart has been taken over, or the conversation forgotten, since it was read. */
  finish(restart: Restart): Promise<void>;
  /** Leases the restarts whose workers have gone silent. */
  takeOver(taskQueue: string): Promise<Restart[]>;
  bar(runId: string): Promise<void>;
  isBarred(runId: string): Promise<boolean>;
}

/** The ids of the encryption keys that a task queue's workers have. The keys themselves are never stored. */
export interface WorkerKeys {
  /** Empty if they do not encrypt, and nothing if none has run yet. */
  of(taskQueue: string): Promise<string[] | undefined>;
  set(taskQueue: string, keyIds: string[]): Promise<void>;
}

/** The sum of one UTC day's tallies of a kind. `tool` and `parameter` may be empty. */
export type TallySum = Required<Tally> & { day: number; assistant: string };

/** Tallies outlive their conversations, for 400 days. Once two hours old, they count as of the start of their hour. */
export interface Tallies {
  sums(filter: { since: number; assistant?: string }): Promise<TallySum[]>;
}

export interface Store {
  /** Drawn when the store is created. */
  id: string;
  /** The same store, with the notes, pauses and channels of this assistant. As opened, it has the top level's. */
  scopedTo(assistant: string): Store;
  conversations: Conversations;
  turns: Turns;
  calls: Calls;
  quotas: Quotas;
  events: Events;
  attachments: Attachments;
  privateValues: PrivateValues;
  memory: Memory;
  pauses: Pauses;
  outbox: Outbox;
  jobs: Jobs;
  restarts: Restarts;
  workerKeys: WorkerKeys;
  tallies: Tallies;
  /**
   * Deletes what is of no further use and, with a `retention` in milliseconds, conversations that have been idle for
   * longer and have nothing open. Gives the number of those.
   */
  prune(options: { now: number; retention?: number; signal?: AbortSignal }): Promise<number>;
  /** Clears the files of all that has been erased. It rewrites a SQLite store, which takes no writes meanwhile. */
  scrub(): Promise<void>;
  /** Resolves if the store takes a write. It changes nothing. */
  probe(): Promise<void>;
  close(): Promise<void>;
}
