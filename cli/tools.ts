import { type DescribedRule, describeRules } from '../activities/calls/policy/describe.js';
import { loadCatalog } from '../activities/tools/catalog.js';
import type { Tool } from '../protocol/tool.js';
import { type Columns, oneLine, printJson, shortened, tableOf } from '../support/print.js';
import { configFor } from './assistant.js';
import type { Context } from './context.js';

const columns: Columns<Tool> = {
  TOOL: ({ name }) => name,
  EFFECT: ({ effect }) => effect,
  CONFIRM: ({ settings }) => (settings.confirm === 'none' ? undefined : settings.confirm),
  DESCRIPTION: ({ description }) => shortened(description.split('\n', 1).join('')),
};

export async function tools(
  context: Context,
  { json, assistant }: { json?: boolean; assistant?: string },
): Promise<void> {
  const config = await configFor(context, assistant);
  const catalog = await loadCatalog(config);
  context.defer(() => catalog.close());
  const rulesOn = await describeRules(config, catalog);
  const listed = catalog.tools.map((tool) => ({ tool, rules: rulesOn(tool) }));
  if (json) return printJson(listed.map(({ tool, rules }) => jsonOf(tool, rules)));

  console.log(tableOf([...catalog.tools], columns));
  for (const { tool, rules } of listed) if (rules.length > 0) console.log(`\nRules on ${tool.name}\n${linesOf(rules)}`);
}

const jsonOf = ({ name, description, parameters, effect }: Tool, rules: DescribedRule[]) => ({
  name,
  description,
  parameters,
  effect,
  rules: rules.length > 0 ? rules : undefined,
});

function linesOf(rules: DescribedRule[]): string {
  const width = Math.max(...rules.map(({ rule }) => rule.length));
  const line = (label: string, text: string) => oneLine(`  ${label.padEnd(width)}  ${text}`);
  return rules
    .flatMap(({ rule, says, else: reason }) => [line(rule, says), ...(reason ? [line('', `else: ${reason}`)] : [])])
    .join('\n');
}
