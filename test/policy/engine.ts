import { loadPolicy } from '../../activities/calls/policy/index.js';
import { loadCatalog } from '../../activities/tools/catalog.js';
import { defineTool } from '../../index.js';
import { parseConfig } from '../../support/load-config.js';

const tool = (name, readOnly) => defineTool({ name, description: name, readOnly, run: () => null });

export const tools = [
  tool('getOrder', true),
  tool('getCustomer', true),
  tool('refundOrder', false),
  tool('refundFee', false),
  { client: { name: 'locate', description: '', readOnly: true } },
];

export const NOW = Date.parse('2027-03-01T12:00:00Z');
export const ORDER = "$read('getOrder', {'orderId': args.orderId})";

export const callOf = (more = {}) => ({
  tool: 'refundOrder',
  args: { orderId: 'A-1' },
  context: {},
  userId: 'ann',
  conversationId: 'c1',
  now: NOW,
  ...more,
});

export async function policyOf(policy, overrides = {}) {
  const config = parseConfig({ tools, policy, overrides }, '.');
  return loadPolicy(config, await loadCatalog(config));
}

/** The ruling of one entry on a refund, for which `facts.order` is `order`. */
export async function rulingOf(entry, order = {}, call = {}) {
  const policy = await policyOf([{ tools: ['refund*'], facts: { order: ORDER }, ...entry }]);
  return policy.check(callOf(call), async () => order);
}
