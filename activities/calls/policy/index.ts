// The team's business rules. They decide on a call and act on nothing: `authorize` carries the ruling out.
import type { Config } from '../../../protocol/config/index.js';
import type { Choice, Policy, PolicyCall, Quota, Ruling } from '../../../protocol/policy.js';
import type { Args } from '../../../protocol/reply.js';
import type { Catalog } from '../../../protocol/tool.js';
import { log } from '../../../support/log.js';
import { causeOf } from '../../checks/team-code.js';
import { compileEntries, type Entry } from './entries.js';
import type { Expression } from './expression.js';
import { type Fact, type Facts, type Inquiry, openInquiry, RuleFault } from './inquiry.js';
import { quotaOf } from './limit.js';

export async function loadPolicy(config: Config, catalog: Pick<Catalog, 'tools'>): Promise<Policy> {
  const { entries, sets, choices, whyUnreadable } = await compileEntries(config, catalog);
  const entriesOf = (tool: string) => entries.filter(({ tools }) => tools.has(tool));

  return {
    covers: (tool) => entriesOf(tool).length > 0,

    async check(call, read) {
      if (entriesOf(call.tool).length === 0) return { allowed: true, approver: false, facts: {}, quotas: [] };
      const inquiry = openInquiry({ call, read, whyUnreadable });
      const started = start(entriesOf(call.tool), inquiry);
      try {
        return await judge(started, call);
      } catch (error) {
        const [rule, fault] = error instanceof RuleFault ? [error.rule, error.message] : ['policy', causeOf(error)];
        const { tool, conversationId } = call;
        log.warn({ conversationId, tool, rule, fault }, 'A rule could not be judged, so the call is refused');
        return { allowed: false, rule, fault, facts: factsOf(started) };
      } finally {
        inquiry.end();
      }
    },

    async setBy(
      call,
      result,
      { facts = {}, read = () => Promise.reject(new Error('There is nothing to read with.')) } = {},
    ) {
      const expressions = sets.get(call.tool);
      if (!expressions) return undefined;
      const inquiry = openInquiry({ call, result, read, whyUnreadable });
      const known = new Map(
        Object.entries(facts).map(([name, value]) => [name, { ready: Promise.resolve(), found: { value } }]),
      );
      const values = await Promise.all(
        expressions.map(async ([key, expression]) => [key, (await inquiry.evaluate(expression, known)).value] as const),
      ).finally(inquiry.end);
      return Object.fromEntries(values.filter(([, value]) => value !== undefined && value !== null && value !== ''));
    },

    async choicesFor(call, parameter, read) {
      const expression = choices.get(call.tool)?.get(parameter);
      if (!expression) return undefined;
      const inquiry = openInquiry({ call, read, whyUnreadable });
      const { value } = await inquiry.evaluate(expression, new Map()).finally(inquiry.end);
      // JSONata gives a list of one as its item, and an empty one as nothing.
      const values: unknown[] = [value ?? []].flat();
      if (!values.every(isChoice))
        throw new RuleFault(expression, 'It must give a list of texts, numbers or booleans.');
      return values;
    },
  };
}

const isChoice = (value: unknown): value is Choice => ['string', 'number', 'boolean'].includes(typeof value);

type Started = ReturnType<typeof start>;

/** Sets every expression going, each with the facts that are written before it. */
function start(entries: Entry[], inquiry: Inquiry) {
  let facts: Facts = new Map();
  const evaluate = (expression?: Expression | string) =>
    typeof expression === 'object' ? inquiry.evaluate(expression, facts) : undefined;
  return entries.map(({ require, approver, limit, ...entry }) => ({
    facts: entry.facts.map(([name, expression]): [string, Fact] => {
      const fact = inquiry.fact(expression, facts);
      facts = new Map(facts).set(name, fact);
      return [name, fact];
    }),
    require: require.map((condition) => ({ ...condition, holds: inquiry.evaluate(condition, facts) })),
    approver: evaluate(approver),
    limit: limit && { limit, per: evaluate(limit.per), sum: evaluate(limit.sum) },
  }));
}

/** Takes the answers in the order written, so that the same rule refuses however fast each read is. */
async function judge(started: Started, call: PolicyCall): Promise<Ruling> {
  let approver = false;
  const quotas: Quota[] = [];
  for (const entry of started) {
    for (const { rule, reason, holds } of entry.require) {
      if ((await holds).value !== true) return { allowed: false, rule, reason, facts: factsOf(started) };
    }
    // A fact that no condition has used must be in too: the confirmation or a hook may rest on it.
    for (const [, fact] of entry.facts) await fact.ready;
    const needed = await entry.approver;
    if (needed && !(needed.value === false && needed.complete)) approver = true;
    if (entry.limit) {
      const { limit, per, sum } = entry.limit;
      quotas.push(quotaOf(limit, call, { per: await per, sum: await sum }));
    }
  }
  return { allowed: true, approver, quotas, facts: factsOf(started) };
}

/** The facts that are in. Of two with one name, the later counts. */
const factsOf = (started: Started): Args =>
  Object.fromEntries(
    started.flatMap(({ facts }) => facts.flatMap(([name, { found }]) => (found ? [[name, found.value]] : []))),
  );
