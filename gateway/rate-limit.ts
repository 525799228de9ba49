import { finished } from 'node:stream';
import type { MiddlewareHandler } from 'hono';
import { LRUCache } from 'lru-cache';
import { TOP_LEVEL } from '../protocol/assistant.js';
import type { Config } from '../protocol/config/index.js';
import type { Backing, GatewayEnv } from './context.js';
import { Problem } from './problem.js';

const MINUTE = 60_000;
/** More than a person types, and too few for a script to run up the model's bill. */
const SESSION_MESSAGES = 30;
/** Leaves room for the reads, decisions and reconnections that go with each message. */
const REQUESTS_PER_MESSAGE = 20;
/** Streams and waits for a reply last, so a rate alone would let one user hold thousands of connections. */
const MAX_OPEN_REQUESTS = 50;

/** Two assistants may each have a user of the same id. */
export const userKey = ({ assistant = TOP_LEVEL, userId }: { assistant?: string; userId?: string }) =>
  JSON.stringify([assistant, userId]);

export function createRates({ messagesPerMinute }: Config['gateway']) {
  const spendMessage = rateLimit(messagesPerMinute ?? SESSION_MESSAGES, 'messages');
  const spendRequest = rateLimit(Math.max(messagesPerMinute ?? 0, SESSION_MESSAGES) * REQUESTS_PER_MESSAGE, 'requests');

  const pace: Backing['pace'] = (caller, conversationId, named) => {
    const sender = caller.kind === 'user' ? caller : named;
    if (!messagesPerMinute && caller.kind !== 'user') return;
    spendMessage(sender.userId ? userKey(sender) : `conversation ${conversationId}`);
  };

  const openByUser = new Map<string, number>();
  const paceSessions: MiddlewareHandler<GatewayEnv> = (c, next) => {
    const { caller } = c.var;
    if (caller.kind !== 'user') return next();
    const user = userKey(caller);
    const count = (change: number) => {
      const open = (openByUser.get(user) ?? 0) + change;
      if (open > 0) openByUser.set(user, open);
      else openByUser.delete(user);
      return open;
    };
    spendRequest(user);
    // `finished` also calls back if the caller left while their token was being checked.
    finished(c.env.outgoing, () => count(-1));
    if (count(+1) > MAX_OPEN_REQUESTS) {
      throw new Problem('rate_limited', `A user may have ${MAX_OPEN_REQUESTS} requests open at a time.`);
    }
    return next();
  };
  return { pace, paceSessions };
}

/** Lets each sender spend `perMinute` in the minute that begins with its first request. A refusal costs nothing. */
export function rateLimit(perMinute: number, unit: string) {
  const windows = new LRUCache<string, { spent: number }>({ maxSize: 100_000, sizeCalculation: () => 1, ttl: MINUTE });

  return function spend(sender: string, amount = 1) {
    const window = windows.get(sender);
    if (!window) {
      windows.set(sender, { spent: amount });
    } else if (window.spent + amount <= perMinute) {
      window.spent += amount;
    } else {
      const retryAfter = Math.max(1, Math.ceil(windows.getRemainingTTL(sender) / 1000));
      const detail = `The limit is ${perMinute} ${unit} a minute. Try again in ${retryAfter} s.`;
      throw new Problem('rate_limited', detail, { retryAfter });
    }
  };
}
