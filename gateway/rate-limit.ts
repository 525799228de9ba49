import { LRUCache } from 'lru-cache';
import { Problem } from './problem.js';

const MINUTE = 60_000;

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
