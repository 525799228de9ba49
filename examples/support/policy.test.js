// The rules on their own: no Temporal, no model and no API. Run it with `node --test`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { loadConfig, testPolicy } from 'errand';

const policy = await testPolicy(await loadConfig(fileURLToPath(new URL('errand.yaml', import.meta.url))));

const refund = (order, context = { customerId: 'c1' }) =>
  policy.check({
    tool: 'refundOrder',
    args: { orderId: 'T-101', reason: 'late' },
    context,
    reads: { getOrder: { customerId: 'c1', status: 'delivered', total: 20, ...order } },
  });

test('signing in says who the customer is', async () => {
  assert.deepEqual(await policy.sets({ tool: 'signIn', result: { id: 'c1' } }), { customerId: 'c1' });
});

test('a refund is for the signed-in owner of a delivered order', async () => {
  assert.equal((await refund({})).allowed, true);
  assert.match((await refund({}, {})).reason, /sign in/);
  assert.match((await refund({ customerId: 'c2' })).reason, /not yours/);
  assert.match((await refund({ status: 'refunded' })).reason, /Only a delivered order/);
});

test('staff decide a refund of over €100', async () => {
  assert.equal((await refund({ total: 100 })).approver, false);
  assert.equal((await refund({ total: 100.01 })).approver, true);
});

test("a refund counts towards the month's €200", async () => {
  const [{ amount, max }] = (await refund({ total: 54 })).quotas;
  assert.deepEqual([amount, max], [54, 200]);
});
