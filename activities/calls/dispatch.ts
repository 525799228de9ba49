// A call's second half: it is checked again and dispatched, or it was running and now ends.

import type { Quota } from '../../protocol/policy.js';
import type { Payload } from '../../protocol/signals.js';
import type { Tool } from '../../protocol/tool.js';
import { hashOf } from '../../support/hash.js';
import { toText } from '../../support/json.js';
import { log } from '../../support/log.js';
import { clip } from '../../support/text.js';
import {
  type Attempt,
  clear,
  handOut,
  mayRetry,
  type Outcome,
  run,
  stoppedEarly,
  succeeded,
  tryAgain,
  withSets,
} from './attempt.js';
import { ruledOut } from './authorize.js';
import { type Ending, failed, refused, signatureOf } from './scope.js';
import { outcomeIn, write } from './write.js';

const MAX_ERROR_CHARS = 1000;

export const dispatch = (attempt: Attempt): Promise<Outcome> =>
  attempt.call.effect === 'write' ? write(attempt) : read(attempt);

/** A cached read holds for one owner, one context and one configuration of its tool. */
export function cacheKeyOf(
  { config, context: { userId, context } }: Pick<Attempt, 'config' | 'context'>,
  tool: Tool,
  args: Attempt['call']['args'],
) {
  const shaping = [tool.fingerprint, tool.override.project, tool.override.failed, config.hooks.afterCall?.toString()];
  return hashOf([signatureOf({ tool: tool.name, args }), shaping, userId, context]);
}

/** From the cache if it can be, else from the API, again if that fails in passing. */
async function read(attempt: Attempt): Promise<Outcome> {
  const cleared = await clear(attempt);
  if (!('kind' in cleared)) return cleared;
  const { store, call, record } = attempt;
  const { tool, facts, quotas } = cleared;

  const hit = tool.policy.cacheTtl > 0 && !call.fresh ? await fromCache(attempt, tool) : undefined;
  if (hit) return withSets(attempt, hit, facts);
  let exceeded: Quota | undefined;
  // Asked as the request leaves, so that a read which an open breaker stops takes nothing of a limit.
  const takeQuotas = async () => {
    exceeded =
      quotas.length > 0 ? await store.quotas.take(quotas, { callId: call.callId, now: attempt.now }) : undefined;
    return !exceeded;
  };
  if (tool.kind === 'client') {
    await takeQuotas();
    return exceeded ? ruledOut(exceeded) : handOut(attempt);
  }

  const [result] = await Promise.all([run(attempt, tool, takeQuotas), attempt.announce()]);
  if (exceeded) return ruledOut(exceeded);
  if (result.ok) {
    const { reuseFor = 0 } = result;
    // A result that may not be kept still outdates the one that was.
    if (reuseFor === 0 && call.fresh) await store.calls.voidCache(record.conversationId);
    const freshUntil = reuseFor > 0 && !call.racesWrite ? record.at + reuseFor : undefined;
    return { ...(await succeeded(attempt, result, facts)), freshUntil };
  }
  const stopped = stoppedEarly(attempt);
  if (!stopped && mayRetry(attempt, tool, result.fault)) throw tryAgain(tool, result.fault);
  return stopped ?? failed('failed', result.fault);
}

/** A cache that fails is a cache that misses. */
async function fromCache({ store, record, now }: Attempt, tool: Tool): Promise<Ending | undefined> {
  const { conversationId, signature, callId } = record;
  const hit = await store.calls.cached(conversationId, signature, now).catch(() => {
    log.warn({ conversationId, callId }, 'The cache could not be read');
  });
  // The time to live may have been shortened since.
  if (!hit || hit.at + tool.policy.cacheTtl <= now) return undefined;
  const { body, note, httpStatus, at } = hit;
  return { status: 'ok', cached: true, resultOf: hit.callId, body, note, httpStatus, at };
}

/** The one way in which a running call ends. With no `result`, it gives the outcome that the journal has already. */
export async function end(attempt: Attempt, signal: Payload<'result'> | undefined): Promise<Outcome> {
  const { store, record } = attempt;
  const ending = signal && (await endingFor(attempt, signal));
  const entry = await (ending ? store.calls.end({ ...record, ...ending }) : store.calls.get(record.callId));
  return outcomeIn(attempt, entry);
}

async function endingFor(attempt: Attempt, { result = null, error }: Payload<'result'>): Promise<Ending> {
  if (error !== undefined) return refused('failed', 'reported', clip(toText(error), MAX_ERROR_CHARS));
  return succeeded(attempt, { body: toText(result) });
}
