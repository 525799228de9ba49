import type { Services } from '../services.js';
import { loadInstructions } from './instructions.js';
import { memorySource } from './memory.js';
import { loadSkills } from './skills.js';
import type { PromptSource } from './source.js';

/** The configured sources, in the order in which the model reads them. */
export async function loadSources({ config, store }: Pick<Services, 'config' | 'store'>): Promise<PromptSource[]> {
  const sources = await Promise.all([loadInstructions(config), loadSkills(config), memorySource({ config, store })]);
  return sources.filter((source) => source !== undefined);
}
