// A read: from the cache if it can be, else from the API, again if that fails in passing.
import { log } from '../../support/log.js';
import { type Attempt, clear, type Ending, failed, mayRetry, stoppedEarly, succeeded, tryAgain } from './attempt.js';

export async function read(attempt: Attempt): Promise<Ending> {
  const cleared = stoppedEarly(attempt) ?? (await clear(attempt));
  if ('status' in cleared) return cleared;
  const { tool, args } = cleared;
  const { cacheTtl } = tool.policy;

  const hit = cacheTtl > 0 && !attempt.call.fresh ? await fromCache(attempt, cacheTtl) : undefined;
  if (hit) return hit;

  const result = await tool.run(args, attempt.context);
  if (result.ok) {
    // A result that may not be kept still outdates the one that was.
    if (!result.reuseFor && attempt.call.fresh) await attempt.store.calls.voidCache(attempt.record.conversationId);
    const isKept = result.reuseFor && !attempt.call.racesWrite;
    const freshUntil = isKept ? attempt.record.at + (result.reuseFor ?? 0) : undefined;
    return { ...(await succeeded(attempt, result)), freshUntil };
  }
  const stopped = stoppedEarly(attempt);
  if (!stopped && mayRetry(attempt, tool, result.fault)) throw tryAgain(tool, result.fault);
  return stopped ?? failed('failed', result.fault);
}

/** A cache that fails is a cache that misses. */
async function fromCache({ store, record }: Attempt, cacheTtl: number): Promise<Ending | undefined> {
  const { conversationId, signature, callId, at: now } = record;
  const hit = await store.calls.cached(conversationId, signature, now).catch(() => {
    log.warn({ conversationId, callId }, 'The cache could not be read');
  });
  // The time to live may have been shortened since.
  if (!hit || hit.at + cacheTtl <= now) return undefined;
  return { status: 'ok', cached: true, body: hit.body, httpStatus: hit.httpStatus, at: hit.at };
}
