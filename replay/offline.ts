// The configuration under replay, without whatever would reach beyond the model and the reads that were asked for.

import { isSlow } from '../activities/checks/guardrails.js';
import type { Guardrail } from '../protocol/config/checks.js';
import type { Config } from '../protocol/config/index.js';
import type { Sources } from '../protocol/replay.js';
import type { ModelOptions } from '../protocol/signals.js';
import type { Session } from './session.js';

/** Of the tools that a provider runs itself, only searches are known to change nothing. */
export const harmlessOptions = <Options extends ModelOptions>(options: Options): Options => ({
  ...options,
  hostedTools: options.hostedTools?.filter(({ type }) => type.includes('search')),
});

export function offlineConfig(config: Config, sources: Sources, session: Session): Config {
  const { model, guardrails, fallback } = config;
  const live = sources.model === 'live';
  const asRecorded = (side: 'input' | 'output') =>
    guardrails[side].map((guardrail): Guardrail => {
      if (live || !isSlow(guardrail)) return guardrail;
      const { name, timeout, onError } = guardrail;
      return { name, timeout, onError, check: () => session.take.turn.recorded?.blocked !== side };
    });

  return {
    ...config,
    model: model && { ...harmlessOptions(model), fallbacks: model.fallbacks.map(harmlessOptions) },
    guardrails: { ...guardrails, input: asRecorded('input'), output: asRecorded('output') },
    embeddings: live ? config.embeddings : undefined,
    // A fallback service also keeps the model to the tools, and that much stays.
    fallback: undefined,
    scope: fallback ? 'tools' : config.scope,
  };
}
