// What the page knows of one turn. The transcript, the event stream and a response may each tell it the same thing.
import type { ConversationEvent } from '../../protocol/events.js';
import type { EndedCall, Reply } from '../../protocol/reply.js';
import type { Line } from './api.js';

export interface Turn {
  said?: string;
  /** The names of the files sent from this page. */
  files?: string[];
  answer: string;
  author?: string;
  reasoning: string;
  calls: EndedCall[];
  ended: boolean;
  reply?: Reply;
}

export const newTurn = (): Turn => ({ answer: '', reasoning: '', calls: [], ended: false });

export const withLine = (turn: Turn, { role, text, author }: Line): Turn =>
  role === 'user' ? { ...turn, said: text, ended: true } : { ...turn, answer: text, author, ended: true };

export function withEvent(turn: Turn, { type, data }: ConversationEvent): Turn {
  if (type === 'reply') return { ...turn, answer: data.text, calls: data.calls, ended: true, reply: data };
  if (type === 'reasoning') return { ...turn, reasoning: turn.reasoning + data.text };
  if (turn.ended) return turn;
  switch (type) {
    case 'delta':
      return { ...turn, answer: turn.answer + data.text };
    case 'reset':
      return { ...turn, answer: '' };
    case 'call':
      if (data.status === 'running') return turn;
      return {
        ...turn,
        calls: [...turn.calls.filter(({ callId }) => callId !== data.callId), { ...data, status: data.status }],
      };
    case 'refusal':
      return { ...turn, ended: true };
    default:
      return turn;
  }
}
