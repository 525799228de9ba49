import { describe, expect, it } from 'vitest';
import { describeRules } from '../../activities/calls/policy/describe.js';
import { loadCatalog } from '../../activities/tools/catalog.js';
import { defineTool, parseConfig, testPolicy, z } from '../../index.js';

const parameters = z.object({ customer: z.object({ id: z.string(), note: z.string() }) });
const bind = { 'customer.id': 'context.id' };
const config = parseConfig(
  {
    tools: ['getPlan', 'upgrade'].map((name) =>
      defineTool({ name, description: name, parameters, readOnly: name === 'getPlan', run() {} }),
    ),
    overrides: { getPlan: { bind }, upgrade: { bind, sets: { plan: 'result.plan' } } },
    policy: [
      {
        tools: ['up*'],
        facts: { plan: "$read('getPlan')" },
        require: [{ that: "facts.plan.of = args.customer.id\n  and args.customer.note = 'hi'", else: 'No.' }],
        approver: () => false,
        limit: { max: 2, per: 'user', every: '36h' },
      },
    ],
  },
  '.',
);
const call = { tool: 'upgrade', args: { customer: { note: 'hi' } }, context: { id: 'c1' }, userId: 'ann' };

describe('testPolicy', async () => {
  const policy = await testPolicy(config);

  it('binds the call and its reads, as a worker does', async () => {
    const reads = { getPlan: ({ customer }) => ({ of: customer.id }) };
    expect(await policy.check({ ...call, reads })).toMatchObject({ allowed: true, facts: { plan: { of: 'c1' } } });
    expect(await policy.check({ ...call, context: {} })).toMatchObject({ rule: 'overrides.upgrade.bind' });
    expect(await policy.sets({ ...call, result: { plan: 'gold' } })).toEqual({ plan: 'gold' });
  });

  it('refuses for a read that fails', async () => {
    const ruling = await policy.check({ ...call, reads: { getPlan: () => Promise.reject(new Error()) } });
    expect(ruling).toMatchObject({ allowed: false, rule: 'policy[0].facts.plan' });
  });

  it('does not let a slip in the test pass for a ruling', async () => {
    await expect(policy.check(call)).rejects.toThrow('The policy reads getPlan');
    await expect(policy.check({ tool: 'upgrad' })).rejects.toThrow('Did you mean "upgrade"?');
  });
});

it('describes the rules on a tool', async () => {
  const catalog = await loadCatalog(config);
  expect((await describeRules(config, catalog))(catalog.find('upgrade'))).toEqual([
    { rule: 'policy[0].facts.plan', says: "$read('getPlan')" },
    {
      rule: 'policy[0].require[0]',
      says: "facts.plan.of = args.customer.id and args.customer.note = 'hi'",
      else: 'No.',
    },
    { rule: 'policy[0].approver', says: '(a function)' },
    { rule: 'policy[0].limit', says: 'at most 2 calls per user in 1 day, 12 hours' },
    { rule: 'overrides.upgrade.bind', says: 'customer.id from context.id' },
    { rule: 'overrides.upgrade.sets', says: 'context.plan from result.plan' },
  ]);
});
