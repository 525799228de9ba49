import { configOf, hasAssistant, noSuchAssistant } from '../protocol/config/assistants.js';
import type { Config } from '../protocol/config/index.js';
import { UsageError } from '../support/errors.js';
import type { Context } from './context.js';

/** The configuration of the assistant that `--assistant` names, else the top level's. */
export async function configFor(context: Context, assistant: string | undefined): Promise<Config> {
  const config = await context.config();
  if (assistant !== undefined && !hasAssistant(config, assistant)) {
    throw new UsageError(noSuchAssistant(config, assistant));
  }
  return configOf(config, assistant);
}
