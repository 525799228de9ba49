import { loadCatalog } from '../activities/tools/catalog.js';
import type { Tool } from '../protocol/tool.js';
import { type Columns, printJson, shortened, tableOf } from '../support/print.js';
import type { Context } from './context.js';

const columns: Columns<Tool> = {
  TOOL: ({ name }) => name,
  EFFECT: ({ effect }) => effect,
  CONFIRM: ({ policy }) => (policy.confirm === 'none' ? undefined : policy.confirm),
  DESCRIPTION: ({ description }) => shortened(description.split('\n', 1).join('')),
};

export async function tools(context: Context, { json }: { json?: boolean }): Promise<void> {
  const catalog = await loadCatalog(await context.config());
  context.defer(() => catalog.close());
  const listed = [...catalog.tools];
  if (json)
    printJson(listed.map(({ name, description, parameters, effect }) => ({ name, description, parameters, effect })));
  else console.log(tableOf(listed, columns));
}
