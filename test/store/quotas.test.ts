import fc from 'fast-check';
import { expect, it } from 'vitest';
import { callOf, commit, onEachDatabase, open } from './stores.js';

const DAY = 86_400_000;
const quotaOf = (amount, max, more = {}) => ({ key: 'k', amount, max, rule: 'policy[0].limit', ...more });
const one = quotaOf(1, 1);
const isFull = async (store, quota = one, now = 1000) =>
  (await store.quotas.exceeded([quota], { callId: 'next', now })) !== undefined;

onEachDatabase(({ fresh, place }) => {
  it('takes all quotas with the claim, or none and no claim', async () => {
    const store = await fresh();
    const other = quotaOf(1, 1, { key: 'a' });
    expect(await store.calls.claim(callOf('first'), 1, [one])).toBe(true);
    expect(await store.calls.claim(callOf('first'), 1, [quotaOf(2, 1)])).toBe(false);
    expect(await store.calls.claim(callOf('second'), 1, [other, one])).toEqual(one);
    expect([await store.calls.get('second'), await isFull(store, other)]).toEqual([undefined, false]);
    expect(await store.calls.claim(callOf('third', { conversationId: 'gone' }), 1, [other])).toBe(false);
    expect(await isFull(store, other)).toBe(false);
  });

  it.each([
    ['ok', true],
    ['unknown', true],
    ['sending', true],
    ['running', true],
    ['denied', true],
    ['failed', false],
    ['skipped', false],
    ['waiting', false],
  ] as const)('counts a claimed write that ends %s: %s', async (status, counts) => {
    const store = await fresh();
    await store.calls.claim(callOf('a'), 1, [one]);
    await store.calls.finish('a', { status });
    expect(await isFull(store)).toBe(counts);
  });

  it('gives back only for the outcome that stands', async () => {
    const store = await fresh();
    await store.calls.claim(callOf('a'), 1, [one]);
    await store.calls.finish('a', { status: 'ok' });
    await store.calls.finish('a', { status: 'failed' });
    await commit(store, 1, { calls: [callOf('a', { status: 'failed' })] });
    expect(await isFull(store)).toBe(true);
  });

  it.each([
    ['unknown', 'failed', false],
    ['unknown', 'ok', true],
    ['running', 'failed', false],
    ['running', 'skipped', true],
  ] as const)('counts a write that was %s and is settled as %s: %s', async (was, status, counts) => {
    const store = await fresh();
    await store.calls.claim(callOf('a'), 1, [one]);
    await store.calls.finish('a', { status: was });
    await commit(store, 1, { calls: [callOf('a', { status })] });
    expect(await isFull(store)).toBe(counts);
  });

  it.each([
    ['write', false],
    ['read', true],
  ] as const)('counts a running %s whose result is an error: %s', async (effect, counts) => {
    const store = await fresh();
    await store.calls.claim(callOf('a', { effect }), 1, [one]);
    await store.calls.finish('a', { status: 'running' });
    await store.calls.end(callOf('a', { effect, status: 'failed' }));
    expect(await isFull(store)).toBe(counts);
  });

  it('counts a read once, however often it is tried, and only within `every`', async () => {
    const { quotas } = await fresh();
    const daily = quotaOf(1, 2, { every: DAY });
    const take = (callId, now) => quotas.take([daily], { callId, now });
    for (const callId of ['a', 'a', 'a', 'b', 'a']) expect(await take(callId, 1000)).toBeUndefined();
    expect(await take('c', 999 + DAY)).toEqual(daily);
    expect(await take('c', 1000 + DAY)).toBeUndefined();
  });

  it('adds money exactly', async () => {
    const { quotas } = await fresh();
    let run = 0;
    const cents = fc.array(fc.oneof(fc.nat(999), fc.bigInt(0n, 10n ** 13n).map(Number)), { maxLength: 6 });
    const fits = fc.asyncProperty(cents, async (amounts) => {
      const max = amounts.reduce((sum, each) => sum + each, 0) / 100;
      const key = `k${run++}`;
      const take = (amount, n) => quotas.take([quotaOf(amount, max, { key })], { callId: `c${n}`, now: 1 });
      for (const [n, each] of amounts.entries()) expect(await take(each / 100, n)).toBeUndefined();
      for (const over of [1e-9, 1e300]) expect(await take(over, 'over')).toBeDefined();
    });
    await fc.assert(fits, { seed: 1, numRuns: 20, examples: [[[10, 20]]] });
  });

  it('holds when claims and reads race in two processes, whatever the order of their limits', async () => {
    const where = await place();
    const stores = [await open(where), await open(where)];
    const both = [quotaOf(2, 15, { key: 'a' }), quotaOf(1, 100, { key: 'b' })];
    const race = Array.from({ length: 30 }, async (_, n) => {
      const { conversations, calls, quotas } = stores[n % 2];
      const mine = n % 4 < 2 ? both : both.toReversed();
      await conversations.ensure(`c${n}`, 'run');
      if (n % 3 === 0) return !(await quotas.take(mine, { callId: `r${n}`, now: 1000 }));
      return (await calls.claim(callOf(`w${n}`, { conversationId: `c${n}` }), 1, mine)) === true;
    });
    expect((await Promise.all(race)).filter(Boolean)).toHaveLength(7);
  });

  it.each([
    ['forget', (store) => store.conversations.forget('c', [])],
    ['retention', (store) => store.prune({ now: Date.now() + DAY, retention: 1 })],
  ])("keeps a user's total through %s, and drops the conversation's own", async (_, erase) => {
    const store = await fresh();
    const own = quotaOf(1, 1, { key: 'own', conversationId: 'c' });
    await store.calls.claim(callOf('a'), 1, [one, own]);
    await store.calls.finish('a', { status: 'ok' });
    await erase(store);
    expect([await store.calls.get('a'), await isFull(store), await isFull(store, own)]).toEqual([
      undefined,
      true,
      false,
    ]);
  });

  it('prunes what no longer counts', async () => {
    const store = await fresh();
    await store.quotas.take([{ ...one, every: DAY }], { callId: 'a', now: 1000 });
    await store.prune({ now: DAY });
    expect(await isFull(store)).toBe(true);
    await store.prune({ now: 2 * DAY });
    expect(await isFull(store)).toBe(false);
  });
});
