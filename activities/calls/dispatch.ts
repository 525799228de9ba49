// A call's second half: it is checked again and dispatched.

import type { Quota } from '../../protocol/policy.js';
import type { Tool } from '../../protocol/tool.js';
import { hashOf } from '../../support/hash.js';
import { log } from '../../support/log.js';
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
import { beginRequest, beginWorkflow, leavesRunning } from './jobs.js';
import { outcomeIn } from './running.js';
import { type Ending, failed, signatureOf } from './scope.js';
import { write } from './write.js';

export const dispatch = (attempt: Attempt): Promise<Outcome> =>
  attempt.call.effect === 'write' ? write(attempt) : read(attempt);

/** A cached read holds for one owner, one context and one configuration of its tool. */
export function cacheKeyOf(
  { config, context: { userId, context } }: Pick<Attempt, 'config' | 'context'>,
  tool: Tool,
  args: Attempt['call']['args'],
) {
  const shaping = [tool.fingerprint, tool.override.project, tool.override.failed, config.hooks.afterCall?.toString()];
  return hashOf([signatureOf({ tool: tool.name, args }), shaping, userId, context, config.revision]);
}

/** From the cache if it can be, else from the API, again if that fails in passing. */
async function read(attempt: Attempt): Promise<Outcome> {
  const cleared = await clear(attempt);
  if (!('kind' in cleared)) return cleared;
  const { store, call, record } = attempt;
  const { tool, facts, quotas } = cleared;

  const hit = tool.settings.cacheTtl > 0 && !call.fresh ? await fromCache(attempt, tool) : undefined;
  if (hit) return withSets(attempt, hit, facts);
  let exceeded: Quota | undefined;
  // Asked as the request leaves, so that a read which an open breaker stops takes nothing of a limit.
  const takeQuotas = async () => {
    exceeded =
      quotas.length > 0 ? await store.quotas.take(quotas, { callId: call.callId, now: attempt.now }) : undefined;
    return !exceeded;
  };
  const running = async () => outcomeIn(attempt, await store.calls.get(call.callId));
  if (tool.kind === 'client' || tool.kind === 'workflow') {
    await takeQuotas();
    if (exceeded) return ruledOut(exceeded);
    return tool.kind === 'client' ? handOut(attempt) : ((await beginWorkflow(attempt, tool)) ?? running());
  }

  const [result] = await Promise.all([run(attempt, tool, takeQuotas), attempt.announce()]);
  if (exceeded) return ruledOut(exceeded);
  if (result.ok) {
    if (leavesRunning(tool, result)) return (await beginRequest(attempt, tool, result)) ?? running();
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
  if (!hit || hit.at + tool.settings.cacheTtl <= now) return undefined;
  const { body, note, httpStatus, at } = hit;
  return { status: 'ok', cached: true, resultOf: hit.callId, body, note, httpStatus, at };
}
