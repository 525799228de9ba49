// The rules on each tool, for people to read.

import { Duration } from 'luxon';
import type { Config } from '../../../protocol/config/index.js';
import type { PolicyEntry, PolicyExpression } from '../../../protocol/config/policy.js';
import type { Catalog, Tool } from '../../../protocol/tool.js';
import { compileEntries } from './entries.js';

export interface DescribedRule {
  /** As a refusal names it. */
  rule: string;
  says: string;
  else?: string;
}

/** Rejects for any mistake that would stop a worker's start. */
export async function describeRules(config: Config, catalog: Catalog): Promise<(tool: Tool) => DescribedRule[]> {
  const { entries } = await compileEntries(config, catalog);
  return (tool) => [
    ...config.policy.flatMap((entry, n) => (entries[n]?.tools.has(tool.name) ? ofEntry(entry, `policy[${n}]`) : [])),
    ...ofOverride(tool),
  ];
}

const textOf = (expression: PolicyExpression) =>
  typeof expression === 'string' ? expression.replace(/\s*\n\s*/g, ' ') : '(a function)';

const lengthOf = (ms: number) =>
  Duration.fromMillis(ms, { locale: 'en' })
    .shiftTo('days', 'hours', 'minutes', 'seconds')
    .toHuman({ showZeros: false });

function ofEntry({ facts, require, approver, limit }: PolicyEntry, at: string): DescribedRule[] {
  const rules: DescribedRule[] = [
    ...Object.entries(facts).map(([name, fact]) => ({ rule: `${at}.facts.${name}`, says: textOf(fact) })),
    ...require.map((each, n) => ({ rule: `${at}.require[${n}]`, says: textOf(each.that), else: each.else })),
  ];
  if (approver) rules.push({ rule: `${at}.approver`, says: textOf(approver) });
  if (limit) {
    const what = limit.sum ? `of ${textOf(limit.sum)}` : 'calls';
    const every = limit.every ? ` in ${lengthOf(limit.every)}` : '';
    rules.push({
      rule: `${at}.limit`,
      says: `at most ${limit.max} ${what} per ${textOf(limit.per)}${every}`,
      else: limit.else,
    });
  }
  return rules;
}

function ofOverride({ name, override: { bind = {}, sets = {}, choices = {}, grounded, ask } }: Tool): DescribedRule[] {
  const said = {
    bind: Object.entries(bind).map(([parameter, path]) => `${parameter} from context.${path.join('.')}`),
    sets: Object.entries(sets).map(([key, value]) => `context.${key} from ${textOf(value)}`),
    choices: Object.entries(choices).map(([parameter, values]) => `${parameter} from ${textOf(values)}`),
    grounded: grounded ?? [],
    ask: Object.keys(ask ?? {}),
  };
  return Object.entries(said)
    .filter(([, parts]) => parts.length > 0)
    .map(([key, parts]) => ({ rule: `overrides.${name}.${key}`, says: parts.join(', ') }));
}
