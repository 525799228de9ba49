// What becomes of a model's failure: another attempt, the next model, or the end of the step.
import type { Endpoint } from '../../../protocol/config/model.js';
import type { Proposal } from '../../../protocol/transcript.js';
import { log } from '../../../support/log.js';
import { TryAgain } from '../../../support/try-again.js';
import type { Revision } from '../../models/exchange.js';
import { ModelFailure } from '../../models/failure.js';
import { LONGEST_WAIT_MS } from '../../models/rate-limit.js';
import { type ModelStep, Stopped } from '../../prompt/send.js';
import { checkContextOf } from '../../prompt/turn-context.js';
import { askOne } from './ask.js';

const FIRST_DELAY_MS = 400;
const TRIES = 3;
/** Temporal gives a step few more attempts than this. */
const LAST_ATTEMPT = 11;

/** The response of the first model that gives one. `undefined` when all are down. */
export async function askInOrder(step: ModelStep, revisions: Revision[]): Promise<Proposal | undefined> {
  const { turn, model, checks, memo } = step;
  let failed: { from: string; error: string } | undefined;
  for (const endpoint of [model, ...model.fallbacks]) {
    if (!memo.givenUp.has(endpoint)) {
      const verdict = failed && (await checks.run('fallback', { ...failed, to: endpoint.name }, checkContextOf(turn)));
      if (verdict?.blocked) continue;
      try {
        const proposal = await askOne(step, endpoint, revisions);
        memo.failures.delete(endpoint);
        return proposal;
      } catch (error) {
        if (!(error instanceof ModelFailure)) throw error;
        turn.stream.reset();
        await retryOrGiveUp(step, endpoint, error);
      }
    }
    failed = { from: endpoint.name, error: memo.givenUp.get(endpoint) ?? '' };
  }
  turn.signal.throwIfAborted();
  log.error({ conversationId: turn.conversationId, lastFailure: failed }, 'No model answered.');
  return undefined;
}

async function retryOrGiveUp(step: ModelStep, endpoint: Endpoint, failure: ModelFailure) {
  const { turn, checks, memo } = step;
  const { attempt, conversationId } = turn;
  const { kind, message: error, retryAfterMs = 0 } = failure;
  const model = endpoint.name;
  log.warn({ conversationId, model, attempt, kind }, `A model request failed: ${failure.explanation}`);
  if (kind === 'filtered') throw new Stopped('blocked', 'refusal');
  const tries = (memo.failures.get(endpoint) ?? 0) + 1;
  memo.failures.set(endpoint, tries);
  if (
    kind === 'transient' &&
    tries < TRIES &&
    attempt < lastAttemptFor(step, endpoint) &&
    retryAfterMs <= LONGEST_WAIT_MS
  ) {
    const { blocked } = await checks.run('retry', { model, attempt, error }, checkContextOf(turn));
    const jittered = FIRST_DELAY_MS * tries * (0.5 + Math.random());
    if (!blocked) throw new TryAgain(`The model ${model} failed: ${error}`, Math.ceil(retryAfterMs + jittered));
  }
  memo.givenUp.set(endpoint, error);
}

/** Bounds the tries where attempts move between workers. A model's first shares an attempt with the last before it. */
function lastAttemptFor({ model }: ModelStep, endpoint: Endpoint): number {
  const modelsBefore = model.fallbacks.indexOf(endpoint) + 1;
  return Math.min(TRIES + modelsBefore * (TRIES - 1), LAST_ATTEMPT);
}
