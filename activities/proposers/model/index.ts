import type { ModelConfig } from '../../../protocol/config/model.js';
import { UsageError } from '../../../support/errors.js';
import { costOf } from '../../models/price.js';
import { requireInstructedTools } from '../../prompt/instructions.js';
import { createMemos } from '../../prompt/memo.js';
import { owesChosenCall } from '../../prompt/offer-tools.js';
import { type ModelStep, Stopped } from '../../prompt/send.js';
import type { PromptSource } from '../../prompt/source.js';
import type { TurnContext } from '../../prompt/turn-context.js';
import type { Services } from '../../services.js';
import type { Proposer } from '../proposer.js';
import { askInOrder } from './fallbacks.js';
import { withObjections, withOutputSchema, withReflection, withRegeneration } from './revise.js';

/** Asks the configured model, then its fallbacks. When all are down, it leaves the step to the next proposer. */
export function modelProposer(services: Services & { sources: PromptSource[] }): Proposer | undefined {
  const { config, checks, catalog } = services;
  const { model } = config;
  if (!model) return undefined;
  if (config.limits.budgetUsd !== undefined) requirePrices(model, 'limits.budgetUsd');
  requireInstructedTools(config, catalog);
  const memoOf = createMemos();
  // Readers must not see text that a check may yet block, nor a model's verdict on its own answer.
  const holdsText = checks.has('response') || model.reflections > 0;

  return async (turn) => {
    const stream = readersOf(turn.stream, holdsText);
    const step: ModelStep = { ...services, model, memo: memoOf(turn), turn: { ...turn, stream } };
    const ask = withObjections(step, (revisions) => askInOrder(step, revisions));
    const revised = withRegeneration(step, withOutputSchema(step, withReflection(step, ask)));
    try {
      return await (owesChosenCall(catalog, turn) ? ask([]) : revised([]));
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      stream.reset();
      return { by: 'model', ending: error.ending, stopReason: error.stopReason };
    }
  };
}

/** Passes on a reset only if there is something to take back. */
function readersOf(stream: TurnContext['stream'], hold: boolean): TurnContext['stream'] {
  let sent = false;
  const pass = (kind: 'text' | 'reasoning') => (delta: string) => {
    if (hold) return;
    sent = true;
    stream[kind](delta);
  };
  return {
    text: pass('text'),
    reasoning: pass('reasoning'),
    reset() {
      if (sent) stream.reset();
      sent = false;
    },
  };
}

/** `budget` names the setting that needs them. */
export function requirePrices(model: ModelConfig, budget: string): void {
  const endpoints = [model, ...model.fallbacks, model.summariser ?? model];
  const unpriced = endpoints.find((endpoint) => costOf(endpoint, { input: 1, output: 1 }) === undefined);
  if (!unpriced) return;
  throw new UsageError(
    `${budget} needs the price of the model "${unpriced.name}". ` +
      'Give it `price: { input, output }`, in USD per million tokens.',
  );
}
