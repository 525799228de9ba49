import { loadCatalog } from '../activities/tools/catalog.js';
import type { Context } from './context.js';

export async function tools(context: Context, { json }: { json?: boolean }): Promise<void> {
  const catalog = await loadCatalog(await context.config());
  context.defer(() => catalog.close());
  if (json) {
    const listed = catalog.tools.map(({ name, description, parameters, effect }) => ({
      name,
      description,
      parameters,
      effect,
    }));
    console.log(JSON.stringify(listed, null, 2));
  } else {
    for (const { name, effect } of catalog.tools) console.log(`${effect} ${name}`);
  }
}
