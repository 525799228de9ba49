// The state of one conversation between turns: plain JSON, held by the workflow and copied to the store by each commit.
import type { Wait } from './call.js';
import type { Choice } from './policy.js';
import type { Args, Pending, Phase, Reply, State } from './reply.js';
import type { Message } from './signals.js';

/** Words that narrow a parameter's value down, but do not settle it. */
export interface Hint {
  /** Missing where `readings` come from earlier results instead. */
  said?: string;
  /** The values that they may mean, as for "next Friday". */
  readings?: Choice[];
  /** For a part of the day, the hours at which it begins and ends. 10.5 is 10:30. */
  hours?: [number, number];
}

/** A tool the user wants, with the parameters collected so far. A nested name is dotted, as in `address.city`. */
export interface Task {
  /** Of the latest proposal for this task. */
  callId: string;
  tool: string;
  collectedParams: Args;
  missing: string[];
  /** Parameters whose latest value was refused, to be explained and asked for again. */
  invalid?: string[];
  /** Those of `invalid` whose value nobody gave. The user never heard of it, so it is not explained. */
  ungrounded?: string[];
  /** The valid values of the one parameter whose override `choices` is now due. Left out if they are too many to offer. */
  offer?: { parameter: string; choices?: Choice[] };
  hints?: Record<string, Hint>;
}

/** A notice for later. */
export interface Notice {
  /** By which its sender can replace it. */
  id: string;
  /** Of the turn that will deliver it. */
  messageId: string;
  at: number;
  text: string;
  author?: string;
}

/** The `messageId` under which a notice is delivered if another signal has used its `id`. */
export const spareIdOf = ({ id, at }: Pick<Notice, 'id' | 'at'>) => `${id}@${at}`;

/** The part of the configuration that the workflow needs. Durations are in milliseconds. */
export interface Limits {
  maxTurns: number;
  maxSteps: number;
  maxCalls: number;
  taskTtl: number;
  approvalTtl: number;
  closeAfter: number;
  /** After which the store erases an idle conversation, if it does. */
  retention?: number;
  /** Whether the namespace has Errand's search attributes. */
  searchable: boolean;
}

/** How much of a message is kept as the `originalQuery`. */
export const MAX_QUERY_CHARS = 2000;

export interface Conversation {
  storeId?: string;
  /** How many turns have been committed. */
  turn: number;
  /** Left out for the top level. */
  assistant?: string;
  limits?: Limits;
  owner?: string;
  context: Args;
  /** The keys of `context` that a call has set, and that nothing may change. */
  pinned?: string[];
  timeZone?: string;
  replyTo?: Message['replyTo'];
  language?: string;
  withHuman: boolean;
  /** The user has been told that a person is in charge. */
  toldOfHuman?: true;

  tasks: Task[];
  tasksExpireAt: number;
  turnCount: number;
  awaitingContinuation: boolean;
  askedToContinue: boolean;
  originalQuery?: string;
  /** A turn about something else has passed since the open tasks were last worked on. */
  sidetracked?: true;

  waits: Wait[];
  /** The confirmations that the latest reply showed: all that a "yes" can approve. */
  shown?: { callIds: string[]; turn: number; at: number };
  /** The latest reply also asked a question of the model's own, which a "yes" might answer instead. */
  sideQuestion?: true;
  /** Tools that the user approved for the rest of the conversation, with the fingerprint they had. */
  remembered: { tool: string; fingerprint: string }[];
  /** Writes whose outcome is unknown. */
  unsettled: string[];
  /** Soonest first. */
  notices?: Notice[];

  /** The latest successful read of each recently used tool, newest first. */
  lastCalls: { tool: string; args: Args; at: number }[];
  spend?: { day: string; usd: number };
  lastReply?: Reply;
  /** Staff have seen `lastReply`, which is of kind `error`. */
  errorSeen?: true;
}

export const newConversation = (): Conversation => ({
  turn: 0,
  context: {},
  withHuman: false,
  tasks: [],
  tasksExpireAt: 0,
  turnCount: 0,
  awaitingContinuation: false,
  askedToContinue: false,
  waits: [],
  remembered: [],
  unsettled: [],
  lastCalls: [],
});

/** The phase between turns. */
export function phaseOf({ withHuman, waits, tasks }: Conversation): Phase {
  if (withHuman) return 'human';
  if (waits.length > 0) return 'waiting';
  return tasks.length > 0 ? 'collecting' : 'idle';
}

export const hasUnseenError = ({ lastReply, errorSeen }: Conversation) => lastReply?.kind === 'error' && !errorSeen;

export const pendingOf = ({ waits }: Conversation): Pending[] =>
  waits.map(({ callId, tool, args, waitingFor, summary, workflowId }) => ({
    callId,
    tool,
    args,
    waitingFor,
    summary,
    workflowId,
  }));

export const forUser = ({ waits }: Conversation) => waits.filter(({ waitingFor }) => waitingFor === 'user');

export const missingOf = ({ tasks }: Conversation): string[] => [...new Set(tasks.flatMap(({ missing }) => missing))];

/** What the `state` query and `GET /v1/conversations/{id}` show. */
export function stateOf(conversation: Conversation, working = false): State {
  return {
    assistant: conversation.assistant,
    phase: working ? 'working' : phaseOf(conversation),
    tasks: conversation.tasks.map(({ tool, collectedParams, missing }) => ({ tool, collectedParams, missing })),
    turnCount: conversation.turnCount,
    awaitingContinuation: conversation.awaitingContinuation,
    language: conversation.language ?? null,
    originalQuery: conversation.originalQuery ?? null,
    pending: pendingOf(conversation),
    lastReply: conversation.lastReply ?? null,
  };
}

const dayOf = (at: number) => new Date(at).toISOString().slice(0, 10);

/** USD spent on the UTC day of `at`, in committed turns. */
export const spentOn = ({ spend }: Conversation, at: number) => (spend?.day === dayOf(at) ? spend.usd : 0);

/** Closes a turn. The store and the workflow both go through this, so that their copies agree. */
export function afterReply(
  before: Conversation,
  { reply, at, silent }: { reply: Reply; at: number; silent: boolean },
): Conversation {
  const next = { ...before, turn: before.turn + 1 };
  if (reply.usage.costUsd) next.spend = { day: dayOf(at), usd: spentOn(before, at) + reply.usage.costUsd };
  if (silent) return next;
  const callIds = forUser(before).map(({ callId }) => callId);
  next.shown = reply.kind === 'confirmation' ? { callIds, turn: next.turn, at } : undefined;
  next.lastReply = reply;
  next.errorSeen = undefined;
  return next;
}
