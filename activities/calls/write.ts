// A write, sent at most once. The journal, not Temporal, decides whether this attempt may send.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Quota } from '../../protocol/policy.js';
import type { Success } from '../../protocol/tool.js';
import type { CallWithBody, Store } from '../../store/store.js';
import { log } from '../../support/log.js';
import { retry } from '../../support/try-again.js';
import {
  type Attempt,
  clear,
  mayRetry,
  type Outcome,
  run,
  stoppedEarly,
  succeeded,
  tryAgain,
  uninterrupted,
} from './attempt.js';
import { type Allowed, ruledOut } from './authorize.js';
import { beginRequest, beginWorkflow, leavesRunning } from './jobs.js';
import { endingOf, outcomeIn } from './running.js';
import { type Ending, failed, refused } from './scope.js';

/** A worker that stalled while it claimed may have been given up on by now, and must not send. */
const CLAIM_WITHIN_MS = 3000;
const RENEW_MS = 1000;
const RECHECK_MS = 250;
/** How long a worker holds an API's answer for a store that is away. Another attempt could only call it `unknown`. */
const HOLD_MS = 10 * 60_000;

const LOST = refused('unknown', 'unavailable', 'The worker that sent it was lost before it had an answer.');

export async function write(attempt: Attempt): Promise<Outcome> {
  const { store, record, context, call } = attempt;
  const entry = await afterClaimer(store, record.callId);
  if (entry?.lapsed) {
    // The worker that claimed this write has died. A client tool's call has reached nobody yet,
    // but a request may have gone out.
    if (call.client) return finish(attempt, { status: 'running' });
    const tool = attempt.catalog.find(call.tool);
    // A workflow is started only from its job, which this call does not have yet.
    if (tool?.kind === 'workflow') return afterBegin(attempt, await beginWorkflow(attempt, tool));
    const cleared =
      tool?.settings.idempotent &&
      (await clear(uninterrupted({ ...attempt, isStopped: () => false }), { isResend: true }));
    return cleared && 'kind' in cleared ? sendAgain(uninterrupted(attempt), cleared) : finish(attempt, LOST);
  }
  if (entry && entry.status !== 'waiting') return outcomeIn(attempt, entry);

  // A signal that is sent again after its run was terminated can propose the same write under a new id.
  const made = await store.calls.madeFor(record.conversationId, record.signature, context.messageId);
  if (made) return closeUnsent(attempt, endingOf(made, 'ok'));

  const cleared = await clear(attempt);
  if ('waitingFor' in cleared) return cleared;
  if ('status' in cleared) return closeUnsent(attempt, cleared);
  if (cleared.tool.kind === 'remote' || cleared.tool.kind === 'builtin') return send(attempt, cleared);
  const claim = await store.calls.claim(record, attempt.turn, cleared.quotas);
  if (claim !== true) return afterLostClaim(attempt, claim);
  if (cleared.tool.kind === 'client') return finish(attempt, { status: 'running' });
  return afterBegin(attempt, await beginWorkflow(attempt, cleared.tool));
}

/** `ending` is why the job could not begin. */
async function afterBegin(attempt: Attempt, ending: Ending | undefined): Promise<Outcome> {
  return ending ? finish(attempt, ending) : outcomeIn(attempt, await attempt.store.calls.get(attempt.call.callId));
}

async function afterSuccess(attempt: Attempt, { tool, facts }: Allowed, result: Success): Promise<Outcome> {
  if (leavesRunning(tool, result)) return afterBegin(attempt, await beginRequest(attempt, tool, result));
  return finish(attempt, await succeeded(attempt, result, facts));
}

/** The journal's entry, once no live worker is sending it. */
export async function afterClaimer(store: Store, callId: string): Promise<CallWithBody | undefined> {
  for (;;) {
    const entry = await store.calls.get(callId);
    if (entry?.status !== 'sending') return entry;
    await sleep(RECHECK_MS);
  }
}

/** Renews the claim while the API is awaited, or other workers would take this one for dead. */
const holdLease = ({ store, record }: Attempt) =>
  setInterval(() => store.calls.renew(record.callId).catch(() => {}), RENEW_MS);

async function send(attempt: Attempt, allowed: Allowed): Promise<Outcome> {
  const { tool, quotas } = allowed;
  const { store, record } = attempt;
  let lease: NodeJS.Timeout | undefined;
  let claim = undefined as boolean | Quota | undefined;
  try {
    await attempt.announce();
    const result = await run(attempt, tool, async () => {
      const askedAt = performance.now();
      claim = await store.calls.claim(record, attempt.turn, quotas);
      if (claim === true) lease = holdLease(attempt);
      if (performance.now() - askedAt > CLAIM_WITHIN_MS) throw new Error('The store took too long to answer.');
      return claim === true;
    });
    if (result.ok) return await afterSuccess(attempt, allowed, result);
    if (claim !== undefined && claim !== true) return await afterLostClaim(attempt, claim);

    const { fault } = result;
    const again = mayRetry(attempt, tool, fault) && (!fault.mayHaveActed || tool.settings.idempotent);
    if (claim === undefined) {
      const ending = stoppedEarly(attempt) ?? (again ? undefined : failed('failed', fault));
      if (ending) return await closeUnsent(attempt, ending);
    } else if (!again) {
      return await finish(attempt, failed(fault.mayHaveActed ? 'unknown' : 'failed', fault));
    } else {
      // An entry that stays `sending` tells the next attempt that this one may have had its effect.
      await store.calls.finish(record.callId, { status: fault.mayHaveActed ? 'sending' : 'waiting' });
    }
    throw tryAgain(tool, fault);
  } finally {
    clearInterval(lease);
  }
}

/** Repeats an idempotent write under its key. Only a success can lift the doubt that the earlier attempt left. */
async function sendAgain(attempt: Attempt, allowed: Allowed): Promise<Outcome> {
  const { tool } = allowed;
  const lease = holdLease(attempt);
  try {
    const result = await run(attempt, tool);
    if (result.ok) return await afterSuccess(attempt, allowed, result);
    if (!mayRetry(attempt, tool, result.fault)) return await finish(attempt, failed('unknown', result.fault));
    await attempt.store.calls.finish(attempt.record.callId, { status: 'sending' });
    throw tryAgain(tool, result.fault);
  } finally {
    clearInterval(lease);
  }
}

/** Saying "not sent" takes the claim too, or a stalled earlier attempt could still send it afterwards. */
async function closeUnsent(attempt: Attempt, ending: Ending): Promise<Outcome> {
  const { store, record, turn } = attempt;
  return (await store.calls.claim(record, turn)) === true ? finish(attempt, ending) : afterLostClaim(attempt, false);
}

async function afterLostClaim(attempt: Attempt, exceeded: Quota | false): Promise<Outcome> {
  if (exceeded) return closeUnsent(attempt, ruledOut(exceeded));
  await attempt.requireTurn();
  return write(attempt);
}

/** The first ending in the journal stands, so that every attempt reports the same. */
async function finish(attempt: Attempt, ending: Ending | { status: 'running' }): Promise<Outcome> {
  const { conversationId, callId } = attempt.record;
  const heldUntil = Date.now() + HOLD_MS;
  const entry = await retry(() => attempt.store.calls.finish(callId, ending), {
    maxPauseMs: RENEW_MS,
    goesOn(err) {
      log.warn({ conversationId, callId, err }, "A write's outcome is held until the store takes it");
      return Date.now() < heldUntil;
    },
  });
  if (entry && entry.status !== ending.status) {
    log.warn({ conversationId, callId, status: entry.status, late: ending.status }, 'A write ended twice');
  }
  const isOurs = entry?.status === ending.status && ending.status !== 'running' && entry.body === ending.body;
  return isOurs ? ending : outcomeIn(attempt, entry);
}
