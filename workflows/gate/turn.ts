// The gate's state during one turn, and what it hears and asks for.
import type { Call, Conversation, Limits } from '../../protocol/conversation.js';
import type { ClosedCall, Draft, Part } from '../../protocol/draft.js';
import type { Input, Message } from '../../protocol/signals.js';
import type { Admitted, Executed, Item, Proposed, Stop } from '../../protocol/steps.js';

/** `unrecorded`: its step ended with no result, so the status is the workflow's own. */
export type RanCall = Call & Executed & { unrecorded?: true };

export interface Turn {
  conversation: Conversation;
  limits: Limits;
  item: Item;
  input: Input;
  admitted: Admitted;
  /** Proposals so far. */
  step: number;
  /** Each call proposed so far, in a form that is equal for identical calls. */
  proposed: string[];
  ran: RanCall[];
  closed: ClosedCall[];
  /** What the reply begins with, whatever else it says. */
  notes: Part[];
  /** The limit that was reached, after which the model must answer. */
  limit?: 'max_steps' | 'loop';
  touchedTasks: boolean;
  touchedWaits: boolean;
  progress: boolean;
  /** A tool ran that no open task was about. */
  digressed: boolean;
  /** A result is the answer to one intent while another is still open, so the reply must not leave it out. */
  owesResults: boolean;
  /** The model has something to mend or explain, so no template can end the turn. */
  needsModel: boolean;
  /** The running calls were sent by an earlier run. The turn's own input comes after them. */
  recovering: boolean;
}

export type Event =
  | { type: 'admitted' }
  /** A steering message has joined the turn. */
  | { type: 'joined'; message: Message }
  | { type: 'proposed'; proposed: Proposed }
  | { type: 'executed'; calls: RanCall[] }
  | { type: 'stopped'; why: Stop };

export type Effect =
  { type: 'propose'; mustAnswer: boolean } | { type: 'execute'; calls: Call[] } | { type: 'commit'; draft: Draft };

export type Transition = [Turn, Effect];

export function newTurn(start: Pick<Turn, 'conversation' | 'limits' | 'item' | 'admitted'>): Turn {
  return {
    ...start,
    // Admission has parsed the payload.
    input: { name: start.item.name, payload: start.item.payload ?? {} } as Input,
    step: 0,
    proposed: [],
    ran: [],
    closed: [],
    notes: [],
    touchedTasks: false,
    touchedWaits: false,
    progress: false,
    digressed: false,
    owesResults: false,
    needsModel: false,
    recovering: false,
  };
}

export const change = (turn: Turn, changes: Partial<Conversation>): Turn => ({
  ...turn,
  conversation: { ...turn.conversation, ...changes },
});

export const messageOf = ({ input }: Turn) => (input.name === 'message' ? input.payload : undefined);
