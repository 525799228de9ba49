// The gate's state during one turn, and what it hears and asks for.
import type { Call, Wait } from '../../protocol/call.js';
import type { Conversation, Limits, Task } from '../../protocol/conversation.js';
import type { ClosedCall, Draft, Part } from '../../protocol/draft.js';
import type { Input, Message } from '../../protocol/signals.js';
import type { Admitted, Ended, Item, Pended, Proposed, ProposeRequest, Stop } from '../../protocol/steps.js';

/** `unrecorded`: its step ended with no result, so the status is the workflow's own. */
export type RanCall = Call & Ended & { unrecorded?: true };

export interface Turn {
  conversation: Conversation;
  limits: Limits;
  item: Item;
  input: Input;
  admitted: Admitted;
  /** The tasks that were open when the turn began. */
  earlierTasks: Task[];
  /** Proposals so far. */
  step: number;
  /** Each call proposed so far, in a form that is equal for identical calls. */
  proposed: string[];
  /** Calls that are cleared to go, one at a time, after those that are being executed. */
  queue: Call[];
  ran: RanCall[];
  closed: ClosedCall[];
  /** The ids of the calls that began to wait. */
  newWaits: string[];
  /** Those of them that a proposal asked for. They go if the turn is stopped. */
  proposedWaits: string[];
  /** Waits that the user's changes have replaced. They come back if the turn is stopped. */
  replaced: Wait[];
  /** Tools whose bad values the model has been asked to mend. */
  mended: string[];
  /** What the reply says, whatever else it does. */
  notes: Part[];
  /** The limit that was reached, after which the model must answer. */
  limit?: 'max_steps' | 'loop';
  /** What the latest request for a proposal was confined to. */
  only?: ProposeRequest['only'];
  touchedTasks: boolean;
  touchedWaits: boolean;
  progress: boolean;
  /** A tool ran that no open task was about. */
  digressed: boolean;
  /** A result is the answer to one intent while another is still open, so the reply must not leave it out. */
  owesResults: boolean;
  /** The model has something to mend or explain, so no template can end the turn. */
  needsModel: boolean;
  /** Waiting calls that an earlier run dispatched or ended. They are reported before the turn's own input is taken. */
  unreported: string[];
  /** The store has lost this turn's earlier steps, so it must end without acting. */
  lost?: true;
}

export type Event =
  | { type: 'admitted' }
  /** A steering message has joined the turn. */
  | { type: 'joined'; message: Message }
  | { type: 'proposed'; proposed: Proposed }
  | { type: 'executed'; results: { call: Call; result: (Ended & { unrecorded?: true }) | Pended }[] }
  | { type: 'stopped'; why: Stop };

export type Effect =
  | { type: 'propose'; only?: ProposeRequest['only'] }
  /** The calls run side by side. */
  | { type: 'execute'; calls: Call[] }
  | { type: 'commit'; draft: Draft };

export type Transition = [Turn, Effect];

export function newTurn(start: Pick<Turn, 'conversation' | 'limits' | 'item' | 'admitted'>): Turn {
  return {
    ...start,
    // Admission has parsed the payload.
    input: { name: start.item.name, payload: start.item.payload ?? {} } as Input,
    earlierTasks: start.conversation.tasks,
    step: 0,
    proposed: [],
    queue: [],
    ran: [],
    closed: [],
    newWaits: [],
    proposedWaits: [],
    replaced: [],
    mended: [],
    notes: [],
    touchedTasks: false,
    touchedWaits: false,
    progress: false,
    digressed: false,
    owesResults: false,
    needsModel: false,
    unreported: [],
  };
}

export const change = (turn: Turn, changes: Partial<Conversation>): Turn => ({
  ...turn,
  conversation: { ...turn.conversation, ...changes },
});

export const messageOf = ({ input }: Turn) => (input.name === 'message' ? input.payload : undefined);

export const bytesOf = (value: unknown) => new TextEncoder().encode(JSON.stringify(value)).length;
