// The counts from which stats are made. They name no conversation and no user, and hold no value.
import { isRunning } from './call.js';
import type { Conversation, Task } from './conversation.js';
import type { Ending } from './staff.js';

export interface Tally {
  name: Ending | 'started' | 'missing' | 'conversation' | 'handover' | 'reply' | 'cost' | 'approval';
  tool?: string;
  /** For `missing`. */
  parameter?: string;
  /** Default 1. A settlement takes one back from `unknown`. */
  count?: number;
  /** Milliseconds for `reply` and `approval`, and USD for `cost`. */
  amount?: number;
}

export const abandoned = ({ tool, missing = [] }: Pick<Task, 'tool'> & Partial<Task>): Tally[] => [
  { name: 'abandoned', tool },
  ...missing.map((parameter): Tally => ({ name: 'missing', tool, parameter })),
];

export const waitingIn = ({ waits }: Conversation) => waits.flatMap((wait) => [wait, ...(wait.next ?? [])]);

/** What erasing a conversation adds, so that no task that was counted as started stays open for ever. */
export const givenUp = (conversation: Conversation): Tally[] =>
  [...conversation.tasks, ...waitingIn(conversation)].flatMap((open) =>
    'effect' in open && isRunning(open) ? { name: 'unknown', tool: open.tool } : abandoned(open),
  );
