// Which assistant a request is for. Admission has the last word; this tells a sender who does not wait for it.
import { RefusedError } from '../client/errors.js';
import { configOf, hasAssistant, unknownAssistant } from '../protocol/config/assistants.js';
import type { Config } from '../protocol/config/index.js';
import { assistantRemoved, otherAssistant } from '../protocol/refusal.js';
import type { Backing } from './context.js';
import { Problem } from './problem.js';

/** For another protocol's field, such as `model`, which may hold anything else too. */
export const assistantIn = ({ assistants }: Config, field: string | null | undefined) =>
  field && Object.hasOwn(assistants, field) ? field : undefined;

/** The configuration that will serve a request which names this assistant, or none. */
export async function configFor({ client, config }: Backing, conversationId: string, named: string | undefined) {
  const fixed = await client.assistant(conversationId);
  if (named !== undefined && named !== fixed && !hasAssistant(config, named)) {
    throw new Problem('malformed', unknownAssistant(named));
  }
  const refusal = otherAssistant(fixed, named) ?? (fixed && !hasAssistant(config, fixed) && assistantRemoved(fixed));
  if (refusal) throw new RefusedError(refusal);
  return configOf(config, fixed ?? named);
}
