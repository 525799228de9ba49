// What becomes of a model's failure: another attempt, the next model, or the end of the step.
import type { Endpoint } from '../../protocol/config/model.js';
import type { Proposal } from '../../protocol/transcript.js';
import { log } from '../../support/log.js';
import type { Revision } from '../models/exchange.js';
import { ModelFailure } from '../models/failure.js';
import { LONGEST_WAIT_MS } from '../models/rate-limit.js';
import { TryAgain } from '../try-again.js';
import { askOne } from './model-ask.js';
import { type ModelStep, Stopped } from './model-send.js';
import { checkContextOf } from './proposer.js';

const FIRST_DELAY_MS = 400;

/** The response of the first model that gives one. `undefined` when all are down. */
export async function askInOrder(step: ModelStep, revisions: Revision[]): Promise<Proposal | undefined> {
  const { turn, model, checks, memo } = step;
  let failed: { from: string; error: string } | undefined;
  for (const endpoint of [model, ...model.fallbacks]) {
    if (!memo.givenUp.has(endpoint)) {
      const verdict = failed && (await checks.run('fallback', { ...failed, to: endpoint.name }, checkContextOf(turn)));
      if (verdict?.blocked) continue;
      try {
        return await askOne(step, endpoint, revisions);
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

async function retryOrGiveUp({ turn, checks, memo }: ModelStep, endpoint: Endpoint, failure: ModelFailure) {
  const { attempt, conversationId } = turn;
  const { kind, message: error, retryAfterMs = 0 } = failure;
  const model = endpoint.name;
  log.warn({ conversationId, model, attempt, kind }, `A model request failed: ${error}`);
  if (kind === 'filtered') throw new Stopped('blocked', 'refusal');
  if (kind === 'transient' && !turn.lastAttempt && retryAfterMs <= LONGEST_WAIT_MS) {
    const { blocked } = await checks.run('retry', { model, attempt, error }, checkContextOf(turn));
    const jittered = FIRST_DELAY_MS * attempt * (0.5 + Math.random());
    if (!blocked) throw new TryAgain(`The model ${model} failed: ${error}`, Math.ceil(retryAfterMs + jittered));
  }
  memo.givenUp.set(endpoint, error);
}
