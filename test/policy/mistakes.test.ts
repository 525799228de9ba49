import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { loadPolicy } from '../../activities/calls/policy/index.js';
import { loadCatalog } from '../../activities/tools/catalog.js';
import { loadConfig } from '../../index.js';
import { makeFolder } from '../support/folder.js';
import { documentOf } from '../tools/setup.js';
import { callOf, policyOf } from './engine.js';

const api = documentOf({ '/orders': { get: { operationId: 'getOrder' }, post: { operationId: 'refundOrder' } } });
const TOOLS =
  "tools: [{ openapi: api.json, baseUrl: 'http://127.0.0.1' }, { client: { name: locate, description: Locates } }, " +
  '{ workflow: { name: quote, description: Quotes, readOnly: true, type: quote, taskQueue: sales } }]';

async function load(yaml) {
  const folder = makeFolder({ 'api.json': api, 'errand.yaml': `${TOOLS}\n${yaml}` });
  onTestFinished(folder.remove);
  const config = await loadConfig(join(folder.dir, 'errand.yaml'));
  return loadPolicy(config, await loadCatalog(config));
}

const entry = (line) => `policy:\n  - tools: [refundOrder]\n    ${line}`;

it.each([
  [entry('approver: args.total >'), /errand.yaml:4:5: policy\[0\].approver is not valid JSONata/],
  [entry('require:\n      - { that: "a = = 1", else: No }'), /errand.yaml:5:9: policy\[0\].require\[0\] is not valid/],
  [entry(`facts: { a: "$read('getOrdr')" }`), /:4:14: policy\[0\].facts.a: .*no tool. Did you mean "getOrder"/],
  [entry(`approver: "$map([1], function($n) { $read('refundOrder') })"`), /:4:5: .*refundOrder, a write/],
  [entry(`limit: { max: 1, per: "$read('locate')" }`), /:4:22: policy\[0\].limit.per: .*a client tool/],
  [entry('approver: $eval(args.note)'), /:4:5: .*uses \$eval/],
  [entry('approver: args.id != 12345678901234567890'), /:4:5: .*put it in quotes/],
  [entry('approver: args.reason = ‘late’'), /:4:5: .*curly quote/],
  [entry('approver: args.total\u00a0> 1'), /:4:5: .*no-break space/],
  [entry('approver: [args.a]'), /:4:5: policy\[0\].approver: must be JSONata, in quotes/],
  [entry(`facts: { price: "$read('quote')" }`), /facts.price: \$read names quote, a workflow tool/],
  [entry('limit: { max: 1 }'), /:4:5: policy\[0\].limit.per: /],
  [entry('limit: { max: 1, per: user, every: 30 }'), /limit.every: must be a duration/],
  [entry('requires: []'), /:4:5: policy\[0\].requires: unknown key. Did you mean "require"/],
  ['policy:\n  - tools: [getOrder, "cancel*"]', /:3:23: policy\[0\].tools\[1\]: "cancel\*" matches no tool/],
  ['overrides:\n  locate: { sets: { id: result.id } }', /:3:13: overrides.locate.sets: locate is a client tool/],
  ['overrides:\n  getOrder: { sets: { id: "result..id" } }', /:3:23: overrides.getOrder.sets.id is not valid/],
  ['overrides:\n  getOrder: { sets: { context.id: result.id } }', /:3:23: .*a name here must have no dot/],
])('stops the start at %s', (yaml, message) => expect(load(yaml)).rejects.toThrow(message));

it('starts with a rule on a tool that is denied', async () => {
  const policy = await load(`overrides: { refundOrder: { deny: true } }\n${entry('approver: true')}`);
  expect(policy.covers('getOrder')).toBe(false);
});

it('gives the file and line of a fault that shows only on a call', async () => {
  const ruling = await (await load(entry('approver: args.orderId > 1'))).check(callOf(), undefined);
  expect(ruling.fault).toMatch(/errand.yaml:4:5: policy\[0\].approver: JSONata T2009 at character 14/);
});

it('stops two limits that only look alike from sharing their totals', async () => {
  const by = (key) => ({ tools: ['refundOrder'], limit: { max: 1, per: ({ args }) => args[key] } });
  await expect(policyOf([by('card'), by('order')])).rejects.toThrow(
    /policy\[1\].limit would share .* policy\[0\].limit/,
  );
});
