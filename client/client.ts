// The client's surface. Every adapter of the gateway, and every command, goes through it.

import type { z } from 'zod';
import type { Config } from '../protocol/config/index.js';
import type { StoredEvent } from '../protocol/events.js';
import type { SignalName } from '../protocol/names.js';
import type { Reply, State } from '../protocol/reply.js';
import type { Attachment, Message, Payload } from '../protocol/signals.js';
import type { ListedConversation, StaffCall, Stats } from '../protocol/staff.js';
import type { Calls, Conversations, TranscriptLine, TurnRecord } from '../store/store.js';

export interface Upload {
  name: string;
  mediaType: string;
  bytes: Uint8Array;
}

export type MessageInput<Output = unknown> = Omit<Message, 'stamp' | 'outputSchema' | 'attachments'> & {
  outputSchema?: z.ZodType<Output> | Record<string, unknown>;
  attachments?: (Attachment | Upload)[];
};

type OtherName = Exclude<SignalName, 'message'>;
type Body<Name extends OtherName> = Omit<Payload<Name>, 'stamp' | 'noticeId'>;

export type Signal =
  { name: 'message'; payload: MessageInput } | { [Name in OtherName]: { name: Name; payload: Body<Name> } }[OtherName];

export interface WaitOptions {
  /** Stops the waiting, not the turn. */
  signal?: AbortSignal;
}

export interface Subscription extends AsyncIterable<StoredEvent> {
  /** Where it began, and so where to resume if it breaks before its first event. */
  after: number;
}

/** A signal that Temporal has accepted. */
export interface Turn {
  messageId: string;
  reply(options?: WaitOptions): Promise<Reply>;
  /** The last is its `reply`. */
  events(options?: WaitOptions): AsyncIterable<StoredEvent>;
}

type Filter<List extends { list(filter: never): unknown }> = Partial<Omit<Parameters<List['list']>[0], 'resultChars'>>;

/** Across all conversations, from the store. A page has 100 rows by default, and `after` takes the `next` of the last. */
export interface Staff {
  /** Most recently active first; with `attention: true`, the longest waiting first. */
  conversations(filter?: Filter<Conversations>): Promise<{ conversations: ListedConversation[]; next?: string }>;
  /** Newest first. */
  calls(filter?: Filter<Calls>): Promise<{ calls: StaffCall[]; next?: string }>;
  /** `since` is a time. Default: a week ago. */
  stats(filter?: { since?: number; assistant?: string }): Promise<Stats>;
  /** Deletes the pushes that were given up, so that they no longer call for a person. Gives their number. */
  dismissPushes(conversationId: string): Promise<number>;
}

/**
 * A method throws `RefusedError`, which has the refusal's `code`, if the conversation turns its signal away, and
 * `UnavailableError` if Temporal or the store is down. Under overload a message waits up to about 10 s before Temporal
 * has it, or is refused at once with `OverloadedError`.
 */
export interface Client {
  /** Sends any signal and returns once Temporal has it, so that waiting can be a step of its own. */
  start(conversationId: string, signal: Signal): Promise<Turn>;
  /** Sends a message and waits for its reply. A repeated `id` gives the first reply again. */
  send<Output = unknown>(
    conversationId: string,
    message: string | MessageInput<Output>,
    options?: WaitOptions,
  ): Promise<Reply & { output?: Output }>;
  /** Sends a message and returns once Temporal has it. */
  post(conversationId: string, message: string | MessageInput): Promise<{ messageId: string }>;
  /** Sends a message and yields the events of its turn, the last being its `reply`. */
  stream(conversationId: string, message: string | MessageInput, options?: WaitOptions): AsyncIterable<StoredEvent>;
  decide(conversationId: string, decision: Body<'decision'>, options?: WaitOptions): Promise<Reply>;
  result(conversationId: string, result: Body<'result'>, options?: WaitOptions): Promise<Reply>;
  /** With `at`, the reply is empty, and says only that the notice is set. */
  notify(conversationId: string, notice: Body<'notify'>, options?: WaitOptions): Promise<Reply>;
  handover(conversationId: string, handover: Body<'handover'>, options?: WaitOptions): Promise<Reply>;
  /** Stops the running turn and drops what is open. With `only: 'turn'`, earlier tasks and waits stay. */
  cancel(conversationId: string, options?: Body<'cancel'> & WaitOptions): Promise<Reply>;
  /** Records the true outcome of a write whose status is `unknown`, and tells the user. */
  settle(conversationId: string, settlement: Body<'settle'>, options?: WaitOptions): Promise<Reply>;
  /** Marks the latest reply, of kind `error`, as seen, so that it no longer needs attention. The user is told nothing. */
  acknowledge(conversationId: string, seen?: Body<'acknowledge'>, options?: WaitOptions): Promise<Reply>;
  /** From the store, so it needs no worker. `undefined` if there is no such conversation. */
  state(conversationId: string): Promise<State | undefined>;
  /** The user whose conversation it is, if it has one, or whose first turn in it is under way. */
  owner(conversationId: string): Promise<string | undefined>;
  /** The assistant whose conversation it is, once a first signal has been admitted. The top level is `errand`. */
  assistant(conversationId: string): Promise<string | undefined>;
  /** How many turns have ended. */
  turns(conversationId: string): Promise<number>;
  transcript(
    conversationId: string,
    page?: { limit?: number; after?: string },
  ): Promise<{ messages: TranscriptLine[]; next?: string }>;
  /** The input, steps and reply of the turn that handled a message. */
  trace(conversationId: string, messageId: string): Promise<TurnRecord | undefined>;
  /** Resolves once subscribed. Events follow from then on, or from after the one whose `seq` is `after`. */
  events(conversationId: string, options?: WaitOptions & { after?: number }): Promise<Subscription>;
  staff: Staff;
  /** Resolves if Temporal and the store both answer. With `write`, the store must also take a write. */
  ping(options?: { write: boolean }): Promise<void>;
  close(): Promise<void>;
  /** For the gateway: the same client, which marks this configuration's private values before Temporal has them. */
  concealing(config: Config): Client;
}
