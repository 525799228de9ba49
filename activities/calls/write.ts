// A write, sent at most once. The journal, not Temporal, decides whether this attempt may send.
import type { Args } from '../../protocol/reply.js';
import type { Tool } from '../../protocol/tool.js';
import type { CallWithBody } from '../../store/store.js';
import { log } from '../../support/log.js';
import {
  type Attempt,
  clear,
  type Ending,
  failed,
  mayRetry,
  refused,
  stoppedEarly,
  succeeded,
  tryAgain,
} from './attempt.js';
import { afterClaimer, holdLease, LOST, unsettledTwin } from './lease.js';

/** A worker that stalled while it claimed may have been given up on by now, and must not send. */
const CLAIM_WITHIN_MS = 3000;

export async function write(attempt: Attempt): Promise<Ending> {
  const { store, record } = attempt;
  const entry = await afterClaimer(store, record.callId);
  if (entry?.lapsed) {
    // Claimed, with nobody behind the claim: the request may have gone out.
    const cleared = await clear(attempt);
    const repeatable = 'tool' in cleared && cleared.tool.policy.idempotent;
    return repeatable ? sendAgain(attempt, cleared) : finish(attempt, LOST);
  }
  if (entry && entry.status !== 'waiting') return endingOf(entry);

  // A signal that is sent again after its run was terminated can propose the same write under a new id.
  const made = await store.calls.madeFor(record.conversationId, record.signature, attempt.ref.messageId);
  if (made) return closeUnsent(attempt, endingOf(made));

  const cleared = stoppedEarly(attempt) ?? (await clear(attempt));
  if ('status' in cleared) return closeUnsent(attempt, cleared);
  const twin = await unsettledTwin(store, record);
  if (twin) return closeUnsent(attempt, refused('denied', 'unsettled', twin));
  return send(attempt, cleared);
}

type Cleared = { tool: Tool; args: Args };

async function send(attempt: Attempt, { tool, args }: Cleared): Promise<Ending> {
  const { store, record } = attempt;
  const lease = holdLease(store, record.callId);
  let claim = 'not asked' as 'not asked' | 'won' | 'lost';
  try {
    const result = await tool.run(args, attempt.context, async () => {
      const askedAt = performance.now();
      claim = (await store.calls.claim(record, attempt.ref.turn)) ? 'won' : 'lost';
      if (claim === 'won') lease.start();
      if (performance.now() - askedAt > CLAIM_WITHIN_MS) throw new Error('The store took too long to answer.');
      return claim === 'won';
    });
    if (result.ok) return await finish(attempt, await succeeded(attempt, result));
    if (claim === 'lost') return await deferToClaimer(attempt);

    const { fault } = result;
    const again = mayRetry(attempt, tool, fault) && (!fault.mayHaveActed || tool.policy.idempotent);
    if (claim === 'not asked') {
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
    lease.stop();
  }
}

/** Repeats an idempotent write under its key. Only a success can lift the doubt that the earlier attempt left. */
async function sendAgain(attempt: Attempt, { tool, args }: Cleared): Promise<Ending> {
  const lease = holdLease(attempt.store, attempt.record.callId);
  lease.start();
  try {
    const result = await tool.run(args, { ...attempt.context, signal: new AbortController().signal });
    if (result.ok) return await finish(attempt, await succeeded(attempt, result));
    if (!mayRetry(attempt, tool, result.fault)) return await finish(attempt, failed('unknown', result.fault));
    await attempt.store.calls.finish(attempt.record.callId, { status: 'sending' });
    throw tryAgain(tool, result.fault);
  } finally {
    lease.stop();
  }
}

/** Saying "not sent" takes the claim too, or a stalled earlier attempt could still send it afterwards. */
async function closeUnsent(attempt: Attempt, ending: Ending): Promise<Ending> {
  const { store, record, ref } = attempt;
  return (await store.calls.claim(record, ref.turn)) ? finish(attempt, ending) : deferToClaimer(attempt);
}

async function deferToClaimer(attempt: Attempt): Promise<Ending> {
  // The claim also fails if another run has ended this turn, or the conversation has been forgotten.
  await attempt.requireTurn();
  return write(attempt);
}

/** The first ending in the journal stands, so that every attempt reports the same. */
async function finish({ store, record, requireTurn }: Attempt, ending: Ending): Promise<Ending> {
  const { conversationId, callId } = record;
  const entry = await store.calls.finish(callId, ending);
  if (!entry) {
    await requireTurn();
    throw new Error(`The journal has no call ${callId}.`);
  }
  if (entry.status !== ending.status)
    log.warn({ conversationId, callId, status: entry.status, late: ending.status }, 'A write ended twice');
  return endingOf(entry);
}

function endingOf({ callId, status, fault, httpStatus, body }: CallWithBody): Ending {
  if (status === 'waiting' || status === 'sending' || status === 'running')
    throw new Error(`Call ${callId} is ${status} again.`);
  return { status, fault, httpStatus, body };
}
