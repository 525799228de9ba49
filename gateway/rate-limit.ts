import { finished } from 'node:stream';
import type { MiddlewareHandler } from 'hono';
import { LRUCache } from 'lru-cache';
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

export function createRates({ messagesPerMinute }: Config['gateway']) {
  const spendMessage = rateLimit(messagesPerMinute ?? SESSION_MESSAGES, 'messages');
  const spendRequest = rateLimit(Math.max(messagesPerMinute ?? 0, SESSION_MESSAGES) * REQUESTS_PER_MESSAGE, 'requests');

  const pace: Backing['pace'] = (caller, conversationId, userId) => {
    const sender = caller.kind === 'user' ? caller.userId : userId;
    if (!messagesPerMinute && caller.kind !== 'user') return;
    spendMessage(sender ? `user ${sender}` : `conversation ${conversationId}`);
  };

  const openByUser = new Map<string, number>();
  const paceSessions: MiddlewareHandler<GatewayEnv> = (c, next) => {
    const { caller } = c.var;
    if (caller.kind !== 'user') return next();
    const { userId } = caller;
    const count = (change: number) => {
      const open = (openByUser.get(userId) ?? 0) + change;
      if (open > 0) openByUser.set(userId, open);
      else openByUser.delete(userId);
      return open;
    };
    spendRequest(userId);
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
