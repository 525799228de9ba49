// The tables as migrations.ts leaves them. Times are epoch milliseconds, and documents are JSON text.

import type { FaultKind } from '../../protocol/call.js';
import type { ConversationEvent } from '../../protocol/events.js';
import type { Phase } from '../../protocol/reply.js';
import type { Input } from '../../protocol/signals.js';
import type { Tally } from '../../protocol/tally.js';
import type { CallRecord, Interrupt, JournalStatus } from '../store.js';

/** SQLite has no booleans. */
export type Flag = 0 | 1;
export const flag = (value: boolean): Flag => (value ? 1 : 0);

interface OfConversation {
  conversation_id: string;
}

export interface Tables {
  /** One row. A new conversation's events begin after `seq_floor`, so that a reused id repeats no `seq`. */
  store: { id: string; version: number; seq_floor: number };
  conversations: {
    id: string;
    turn: number;
    /** The `seq` of the last event at the latest commit. Later events belong to the running turn. */
    committed_seq: number;
    /** Reads of an earlier epoch are void. */
    cache_epoch: number;
    assistant: string;
    owner: string | null;
    phase: Phase;
    /** Since when its state has needed a person. */
    attention_at: number | null;
    /** While a person is in charge: what the model wrote for them, and who they are. */
    summary: string | null;
    taken_by: string | null;
    updated_at: number;
    state: string;
  };
  runs: OfConversation & { run_id: string };
  barred_runs: { run_id: string };
  interrupts: OfConversation & { kind: Interrupt['kind']; message_id: string; at: number; only_turn: number | null };
  steps: OfConversation & {
    turn: number;
    message_id: string;
    name: string;
    position: number;
    at: number;
    step: string;
  };
  turns: OfConversation & {
    turn: number;
    began_by: Input['name'];
    lines: string;
    entries: string;
    /** Empty, but for a turn that store version 1 wrote, which has nothing `packed`. */
    record: string;
    packed: Uint8Array | null;
  };
  handled: OfConversation & { message_id: string; turn: number };
  summaries: OfConversation & { through: number; text: string };
  events: OfConversation & {
    seq: number;
    at: number;
    type: ConversationEvent['type'];
    data: string;
    /** In place of `data`, several events of a committed turn. The last has this row's `seq`. `type` is `reasoning` or else `reply`. */
    packed: Uint8Array | null;
  };
  calls: OfConversation & {
    call_id: string;
    tool: string;
    signature: string;
    effect: CallRecord['effect'];
    status: JournalStatus;
    cached: Flag;
    fault: FaultKind | null;
    http_status: number | null;
    at: number;
    fresh_until: number | null;
    cache_epoch: number;
    leased_at: number | null;
    decided_by: string | null;
    message_id: string | null;
    args: string;
    body: string | null;
    note: string | null;
    rule: string | null;
    result_of: string | null;
    staff_note: string | null;
    settled_by: string | null;
  };
  outbox: OfConversation & {
    turn: number;
    /** 0 for the turn's reply, and from 1 for its alerts. */
    place: number;
    assistant: string;
    channel: string;
    id: string;
    at: number;
    attempts: number;
    /** When it may next be taken. Null behind an earlier push, and once abandoned. */
    due_at: number | null;
    abandoned: Flag;
    error: string | null;
    body: string;
  };
  /** By `callId`. A conversation's wake-up for its timed notices has no `job`. */
  jobs: OfConversation & {
    id: string;
    kind: 'workflow' | 'request' | 'notices';
    ended: Flag;
    due_at: number;
    job: string | null;
  };
  attachments: OfConversation & { id: string; unused_since: number | null; bytes: Uint8Array };
  /** `bytes` is JSON, sealed if there is a `key_id`, and null once erased. */
  private_values: OfConversation & {
    position: number;
    counts: string;
    lasting: Flag;
    given_at: number;
    ttl: number;
    key_id: string | null;
    bytes: Uint8Array | null;
  };
  notes: OfConversation & { assistant: string; user_id: string; hash: string; position: number; text: string };
  quotas: {
    call_id: string;
    key: string;
    /** A 64-bit integer, as text. */
    millionths: string;
    at: number;
    expires_at: number | null;
    /** Only for a limit per conversation: any other total must outlive the conversation. */
    conversation_id: string | null;
  };
  /** `tool` and `parameter` may be empty. A `merged` row holds the sum of several, at the start of their hour. */
  tallies: Required<Tally> & { at: number; merged: Flag; assistant: string };
  /** By conversation. Forgetting one marks its row, which the worker then drops. */
  restarts: { id: string; task_queue: string; token: string; leased_at: number; forgotten: Flag; run_ids: string };
  /** The digests of the steps that a worker is running, in one text. */
  step_leases: { worker: string; leased_at: number; steps: string };
  worker_keys: { task_queue: string; key_ids: string };
  paused_tools: { assistant: string; tool: string };
}
