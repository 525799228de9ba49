// The policy rules on values. Whatever it reads with, or hands back, holds marks again.
import type { Policy, PolicyCall, Quota, ReadFact } from '../../protocol/policy.js';
import { marksOf } from '../../protocol/private.js';
import type { Catalog } from '../../protocol/tool.js';
import { childOf, isObject } from '../../support/json.js';
import { leavesOf } from '../language/schema/leaves.js';
import type { Guarding } from './catalog.js';
import { restore } from './places.js';

export function guardedPolicy(live: Policy, catalog: Catalog, { vault, kinds, places }: Guarding): Policy {
  async function revealing(call: PolicyCall) {
    const values = await vault.valuesOf(call.conversationId);
    const tool = catalog.find(call.tool);
    const args = tool ? restore(call.args, { tool, places: places.get(call.tool), kinds, values }).args : call.args;
    // Values are kept as text. One that this call sends as a number is a number in facts too,
    // so that rules can compare them.
    const numbers = new Map<unknown, unknown>();
    for (const { keys, value } of leavesOf(call.args)) {
      const sent = keys.reduce<unknown>(childOf, args);
      if (typeof sent === 'number' && values.has(String(value))) numbers.set(value, sent);
    }
    const inText = (text: string) => text.replace(marksOf(kinds), (mark) => values.get(mark) ?? mark);
    function reveal<Value>(value: Value): Value {
      if (typeof value === 'string') return (numbers.get(value) ?? inText(value)) as Value;
      if (Array.isArray(value)) return value.map(reveal) as Value;
      if (!isObject(value)) return value;
      return Object.fromEntries(Object.entries(value).map(([key, child]) => [inText(key), reveal(child)])) as Value;
    }
    return { args, reveal };
  }

  async function open(call: PolicyCall) {
    const { args, reveal } = await revealing(call);
    const conceal = <Value>(value: Value, lasting = false) =>
      vault.conceal(call.conversationId, (marker) => marker.json(value), { trusts: () => true, lasting });
    const reading =
      (read: ReadFact): ReadFact =>
      async (name, given) => {
        const result = await read(name, await conceal(given));
        return (await revealing(call)).reveal(result);
      };
    return { opened: { ...call, args: reveal(args), context: reveal(call.context) }, reveal, conceal, reading };
  }

  async function disguised(quota: Quota): Promise<Quota> {
    if (!quota.isComputed) return quota;
    const [key, ...former] = await vault.digestsOf(quota.key);
    // The plain key has what was counted before any kind was private.
    return { ...quota, key, formerKeys: [...former, quota.key] };
  }

  return {
    ...live,

    async check(call, read) {
      if (!live.covers(call.tool)) return live.check(call, read);
      const { opened, conceal, reading } = await open(call);
      const ruling = await live.check(opened, reading(read));
      const facts = await conceal(ruling.facts);
      if (!ruling.allowed) return { ...ruling, facts };
      return { ...ruling, facts, quotas: await Promise.all(ruling.quotas.map(disguised)) };
    },

    async choicesFor(call, parameter, read) {
      const { opened, conceal, reading } = await open(call);
      return conceal(await live.choicesFor(opened, parameter, reading(read)));
    },

    async setBy(call, result, { facts, read } = {}) {
      const { opened, reveal, conceal, reading } = await open(call);
      return conceal(
        await live.setBy(opened, reveal(result), { facts: reveal(facts), read: read && reading(read) }),
        true,
      );
    },
  };
}
