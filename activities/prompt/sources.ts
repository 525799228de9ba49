import { createShare } from '../../support/share.js';
import type { Services } from '../services.js';
import { loadInstructions } from './instructions.js';
import { memorySource } from './memory.js';
import { loadSkills } from './skills.js';
import type { PromptSource } from './source.js';

/** The configured sources, in the order in which the model reads them. */
export async function loadSources(
  { config, store }: Pick<Services, 'config' | 'store'>,
  share = createShare(),
): Promise<PromptSource[]> {
  const sources = await Promise.all([
    share(['instructions', config.instructions], () => loadInstructions(config)),
    share(['skills', config.skills], () => loadSkills(config)),
    memorySource({ config, store }),
  ]);
  return sources.filter((source) => source !== undefined);
}
