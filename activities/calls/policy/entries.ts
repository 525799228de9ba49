// Compiles the policy's entries against the catalog. Each mistake stops the start, with its file and line.
import type { Config } from '../../../protocol/config/index.js';
import type { PolicyEntry, PolicyExpression } from '../../../protocol/config/policy.js';
import type { Catalog, Tool } from '../../../protocol/tool.js';
import { UsageError } from '../../../support/errors.js';
import { noSuch } from '../../../support/nearest.js';
import { wildcardPattern } from '../../../support/text.js';
import { keysOf, schemaAt, schemaOf } from '../../language/schema/arguments.js';
import { kindOf } from '../../language/values/index.js';
import { compile, type Expression, ruleAt } from './expression.js';
import { type Limit, limitIdentity, refuseSharedTotals } from './limit.js';

export type Named = [name: string, expression: Expression][];

export interface Entry {
  tools: Set<string>;
  facts: Named;
  require: (Expression & { reason?: string })[];
  approver?: Expression;
  limit?: Limit;
}

export async function compileEntries(config: Config, catalog: Pick<Catalog, 'tools'>) {
  const tools = new Map(catalog.tools.map((tool) => [tool.name, tool]));
  const names = [...tools.keys()];
  const denied = Object.keys(config.overrides).filter((name) => config.overrides[name]?.deny);

  function whyUnreadable(name: string): string | undefined {
    const tool = tools.get(name);
    if (!tool && denied.includes(name)) return `$read names ${name}, which is denied.`;
    if (!tool) return `$read names "${name}", which is no tool. ${noSuch(name, names)}`;
    if (tool.kind === 'client') return `$read names ${name}, a client tool. A fact cannot come from the caller.`;
    if (tool.kind === 'workflow') return `$read names ${name}, a workflow tool. A fact cannot wait for a job.`;
    if (tool.effect === 'write') return `$read names ${name}, a write. If it changes nothing, give it readOnly: true.`;
    return undefined;
  }

  const expression = (path: PropertyKey[], written: PolicyExpression) =>
    compile(ruleAt(config, path), written, whyUnreadable);

  const named = (path: PropertyKey[], record: Record<string, PolicyExpression>): Promise<Named> =>
    Promise.all(
      Object.entries(record).map(async ([name, written]) => [name, await expression([...path, name], written)]),
    );

  function matching(path: PropertyKey[], pattern: string): string[] {
    const matcher = wildcardPattern(pattern);
    const matches = names.filter((name) => matcher.test(name));
    // Denying a tool in a hurry must not keep the workers from starting.
    if (matches.length > 0 || denied.some((name) => matcher.test(name))) return matches;
    throw new UsageError(`${ruleAt(config, path).where}: "${pattern}" matches no tool. ${noSuch(pattern, names)}`);
  }

  async function compileLimit(path: PropertyKey[], { tools, limit }: PolicyEntry): Promise<Limit | undefined> {
    if (!limit) return undefined;
    const { per, sum, max, every } = limit;
    return {
      ...ruleAt(config, path),
      identity: `${config.assistant}/${limitIdentity(tools, limit)}`,
      per: per === 'user' || per === 'conversation' ? per : await expression([...path, 'per'], per),
      sum: sum === undefined ? undefined : await expression([...path, 'sum'], sum),
      max,
      every,
      reason: limit.else,
    };
  }

  const entries: Entry[] = [];
  for (const [index, entry] of config.policy.entries()) {
    const at = (...keys: PropertyKey[]) => ['policy', index, ...keys];
    entries.push({
      tools: new Set(entry.tools.flatMap((pattern, n) => matching(at('tools', n), pattern))),
      facts: await named(at('facts'), entry.facts),
      require: await Promise.all(
        entry.require.map(async (rule, n) => ({
          ...(await expression(at('require', n), rule.that)),
          reason: rule.else,
        })),
      ),
      approver: entry.approver === undefined ? undefined : await expression(at('approver'), entry.approver),
      limit: await compileLimit(at('limit'), entry),
    });
  }
  refuseSharedTotals(config);

  const sets = new Map<string, Named>();
  const choices = new Map<string, Map<string, Expression>>();
  for (const tool of catalog.tools) {
    const { name, kind, override } = tool;
    if (!override.sets && !override.choices) continue;
    // An override may be under the source's own spelling of the name.
    const key = Object.keys(config.overrides).find((each) => config.overrides[each] === override) ?? name;
    const stray = Object.keys(override.choices ?? {}).find((path) => !takesOneValue(tool, path));
    if (stray !== undefined) {
      const { where } = ruleAt(config, ['overrides', key, 'choices', stray]);
      const known = Object.keys(schemaOf(tool).properties ?? {}).filter((path) => takesOneValue(tool, path));
      throw new UsageError(
        `${where}: ${name} has no such parameter that takes one text, number or boolean. It has: ${known.join(', ') || 'none'}.`,
      );
    }
    choices.set(name, new Map(await named(['overrides', key, 'choices'], override.choices ?? {})));
    if (!override.sets) continue;
    const path = ['overrides', key, 'sets'];
    if (kind === 'client') {
      throw new UsageError(
        `${ruleAt(config, path).where}: ${name} is a client tool, so the caller could set anything.`,
      );
    }
    sets.set(name, await named(path, override.sets));
  }
  return { entries, sets, choices, whyUnreadable };
}

function takesOneValue(tool: Tool, path: string): boolean {
  const [first = ''] = keysOf(tool, path);
  const schema = Object.hasOwn(schemaOf(tool).properties ?? {}, first) ? schemaAt(tool, path) : undefined;
  return schema !== undefined && kindOf(schema) !== 'other';
}
