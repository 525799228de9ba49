// What a browser knows of one turn. The transcript, the event stream and a response may each tell it the same thing.
import type { ConversationEvent } from '../../../protocol/events.js';
import type { Reply } from '../../../protocol/reply.js';

export interface Line {
  role: 'user' | 'assistant';
  text: string;
  messageId: string;
  author?: string;
}

export interface Turn {
  said?: string;
  /** The names of its attachments. */
  files?: string[];
  /** Set for a message of this tab's that did not reach the gateway. It is `final` if its files are gone. */
  unsent?: 'retryable' | 'final';
  /** The text since the last `reset`, and the text that the last one took back. */
  streamed: string;
  withdrawn?: string;
  reasoning: string;
  /** Set from a `reset` until reasoning begins again. */
  reasoningEnded?: boolean;
  answer?: string;
  author?: string;
  ended: boolean;
  reply?: Reply;
}

export const newTurn = (): Turn => ({ streamed: '', reasoning: '', ended: false });

export const isRunning = ({ ended, unsent }: Turn) => !ended && !unsent;

export const withLine = (turn: Turn, { role, text, author }: Line): Turn =>
  role === 'user' ? { ...turn, said: text, ended: true } : { ...turn, answer: text, author, ended: true };

export function withEvent(before: Turn, { type, data }: ConversationEvent): Turn {
  const turn = { ...before, unsent: undefined };
  switch (type) {
    case 'message':
      return { ...turn, said: data.text, files: data.attachments?.map(({ name }) => name) };
    case 'delta':
      return { ...turn, streamed: turn.streamed + data.text };
    case 'reset':
      return { ...turn, streamed: '', withdrawn: turn.streamed || turn.withdrawn, reasoningEnded: true };
    case 'reasoning':
      return { ...turn, reasoning: (turn.reasoningEnded ? '' : turn.reasoning) + data.text, reasoningEnded: false };
    case 'reply':
      return { ...turn, answer: data.text, author: data.author ?? turn.author, ended: true, reply: data };
    default:
      return turn;
  }
}
