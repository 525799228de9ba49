// What a worker remembers between the model requests of a turn. Losing it costs requests, and nothing else.
import { LRUCache } from 'lru-cache';
import type { Endpoint } from '../../protocol/config/model.js';
import type { Summaries } from './fit.js';
import type { TurnContext } from './turn-context.js';

export interface Memo {
  /** How many times in a row each model has failed. */
  failures: Map<Endpoint, number>;
  /** Models that are not asked again in this turn, and why. */
  givenUp: Map<Endpoint, string>;
  /** Models that refused a request with images or files. */
  textOnly: Set<Endpoint>;
  /** The room, in tokens, of models whose window proved smaller than configured. It outlasts the turn. */
  rooms: Map<Endpoint, number>;
  summaries: Summaries;
}

export function createMemos(): (turn: TurnContext) => Memo {
  const latest = new LRUCache<string, { turnId: string; memo: Memo }>({ max: 2000, ttl: 30 * 60_000 });
  return ({ conversationId, messageId, conversation, now }) => {
    const turnId = `${conversation.turn} ${now} ${messageId}`;
    const known = latest.get(conversationId);
    if (known?.turnId === turnId) return known.memo;
    const memo: Memo = {
      failures: new Map(),
      givenUp: new Map(),
      textOnly: new Set(),
      rooms: known?.memo.rooms ?? new Map(),
      summaries: {},
    };
    latest.set(conversationId, { turnId, memo });
    return memo;
  };
}
