import { hasBeenCalled, pauseTool, resumeTool } from '../../client/operator/pause.js';
import { UsageError } from '../../support/errors.js';
import { nearest } from '../../support/nearest.js';
import type { Context } from '../context.js';

export async function pause(context: Context, tool: string): Promise<void> {
  await checkKnown(context, tool);
  await pauseTool(await context.existingStore(), tool);
  console.log(`${tool} is paused on every worker of this store. To undo it: errand resume ${tool}`);
}

export async function resume(context: Context, tool: string): Promise<void> {
  if (await resumeTool(await context.existingStore(), tool)) {
    console.log(`${tool} can be called again.`);
  } else {
    await checkKnown(context, tool);
    console.log(`${tool} was not paused.`);
  }
}

async function checkKnown(context: Context, tool: string): Promise<void> {
  // A tool that has been called needs no catalog, whose source may be the very server that is failing.
  if (await hasBeenCalled(await context.existingStore(), tool)) return;

  const { loadCatalog } = await import('../../activities/tools/catalog.js');
  const catalog = await loadCatalog(await context.config());
  context.defer(() => catalog.close());
  if (catalog.find(tool)) return;
  const meant = nearest(
    tool,
    catalog.tools.map(({ name }) => name),
  );
  throw new UsageError(
    `There is no tool "${tool}". ${meant ? `Did you mean ${meant}?` : '`errand tools` lists them.'}`,
  );
}
