// A running call, whether a client, a team's workflow or an API runs it, and the one way in which it ends.
import type { JobEnding } from '../../protocol/job.js';
import type { Payload } from '../../protocol/signals.js';
import type { CallWithBody } from '../../store/store.js';
import { toText } from '../../support/json.js';
import { clip } from '../../support/text.js';
import { type Attempt, handOut, type Outcome, succeeded, withSets } from './attempt.js';
import { pendedFor, quickEnding } from './jobs.js';
import type { Ending } from './scope.js';

const MAX_ERROR_CHARS = 1000;

/**
 * Ends a call as a worker saw its job end, or else as the `result` signal says. With
 * neither, it is as the journal has it.
 */
export async function end(attempt: Attempt, signal: Payload<'result'> | undefined): Promise<Outcome> {
  const { store, call } = attempt;
  const reported = (await store.jobs.get(call.callId))?.ending ?? (signal && (await reportedIn(attempt, signal)));
  if (reported) return endWith(attempt, reported);
  const outcome = await outcomeIn(attempt, await store.calls.get(call.callId));
  return 'status' in outcome ? { ...outcome, reason: call.failure } : outcome;
}

async function reportedIn({ catalog, call }: Attempt, { result = null, error }: Payload<'result'>): Promise<JobEnding> {
  if (error !== undefined) return { status: 'failed', fault: 'reported', body: clip(toText(error), MAX_ERROR_CHARS) };
  const body = toText(result);
  return { status: 'ok', body: (await catalog.find(call.tool)?.project?.(body)) ?? body };
}

async function endWith(attempt: Attempt, reported: JobEnding): Promise<Outcome> {
  const ending = reported.status === 'ok' ? await succeeded(attempt, reported) : reported;
  const entry = await attempt.store.calls.end({ ...attempt.record, ...ending });
  // The first ending in the journal stands.
  return entry?.status === ending.status && entry.body === ending.body ? ending : outcomeIn(attempt, entry);
}

/** How a call stands by the journal. */
export async function outcomeIn(attempt: Attempt, entry: CallWithBody | undefined): Promise<Outcome> {
  if (!entry || entry.status === 'waiting' || entry.status === 'sending') {
    await attempt.requireTurn();
    throw new Error(`Call ${attempt.record.callId} has no outcome in the journal.`);
  }
  if (entry.status !== 'running') return withSets(attempt, endingOf(entry, entry.status));
  const job = await attempt.store.jobs.get(entry.callId);
  if (!job) return handOut(attempt);
  const ending = await quickEnding(attempt, job);
  return ending ? endWith(attempt, ending) : pendedFor(job);
}

export const endingOf = ({ fault, rule, httpStatus, body, note }: CallWithBody, status: Ending['status']): Ending => ({
  status,
  fault,
  rule,
  httpStatus,
  body,
  note,
});
