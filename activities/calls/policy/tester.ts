// A policy on its own, for a team's unit tests: no Temporal, no store, no model, and reads that the test answers.
import type { Config } from '../../../protocol/config/index.js';
import type { PolicyCall, PolicyTester, TestCall } from '../../../protocol/policy.js';
import type { Args } from '../../../protocol/reply.js';
import { UsageError } from '../../../support/errors.js';
import { own } from '../../../support/json.js';
import { noSuch } from '../../../support/nearest.js';
import { loadCatalog } from '../../tools/catalog.js';
import { lacksBound, withBoundNested } from '../bind.js';
import { loadPolicy } from './index.js';

export async function createTester(config: Config): Promise<PolicyTester> {
  const catalog = await loadCatalog(config);
  const policy = await loadPolicy(config, catalog).finally(catalog.close);
  const names = catalog.tools.map(({ name }) => name);

  /** `undefined` if the context lacks a bound value. */
  function asSent(name: string, args: Args, context: Args): Args | undefined {
    const tool = catalog.find(name);
    if (!tool) throw new UsageError(`"${name}" is no tool. ${noSuch(name, names)}`);
    return lacksBound(tool, context) ? undefined : withBoundNested(tool, args, context);
  }

  function stage({
    tool,
    args = {},
    context = {},
    userId,
    conversationId = 'test',
    now = Date.now(),
    reads,
  }: TestCall) {
    const sent = asSent(tool, args, context);
    const call: PolicyCall | undefined = sent && { tool, args: sent, context, userId, conversationId, now };
    const unanswered: string[] = [];
    async function read(name: string, given: Args) {
      const readArgs = asSent(name, given, context);
      if (!readArgs) throw new Error(`The context lacks a value that ${name} is bound to.`);
      const answer = own(reads, name);
      if (answer === undefined) unanswered.push(name);
      return typeof answer === 'function' ? answer(readArgs) : answer;
    }
    // Otherwise a test that expects a refusal would pass for the wrong reason.
    function requireAnswers() {
      if (unanswered.length > 0)
        throw new UsageError(`The policy reads ${unanswered[0]}. Give its result under reads.`);
    }
    return { call, read, requireAnswers };
  }

  return {
    async check(given) {
      const { call, read, requireAnswers } = stage(given);
      if (!call) return { allowed: false, rule: `overrides.${given.tool}.bind`, facts: {} };
      return policy.check(call, read).finally(requireAnswers);
    },
    async sets({ result, facts, ...given }) {
      const { call, read, requireAnswers } = stage(given);
      return call && policy.setBy(call, result, { facts, read }).finally(requireAnswers);
    },
  };
}
