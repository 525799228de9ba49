import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { callOf, NOW, ORDER, policyOf, rulingOf } from './engine.js';

const requiring = (that, order?, call?) => rulingOf({ require: [{ that, else: 'No.' }] }, order, call);
const refused = { allowed: false, rule: 'policy[0].require[0]', reason: 'No.' };

describe('require', () => {
  it('applies each matching entry in order, and names the first rule that refuses', async () => {
    const policy = await policyOf([
      { tools: ['getOrder'], require: [{ that: false, else: 'Other tool.' }] },
      { tools: ['refund*'], facts: { order: ORDER }, require: [{ that: true }] },
      { tools: ['*Order'], require: [{ that: true }, { that: 'facts.order.total < 5', else: 'Slow.' }] },
      { tools: ['refundOrder'], require: [{ that: false, else: 'Quick.' }] },
    ]);
    expect(await policy.check(callOf(), () => sleep(5, { total: 9 }))).toEqual({
      allowed: false,
      rule: 'policy[2].require[1]',
      reason: 'Slow.',
      facts: { order: { total: 9 } },
    });
    expect(['refundFee', 'getCustomer'].map(policy.covers)).toEqual([true, false]);
  });

  it.each(['1', "'true'", '[true]', 'facts.order', 'facts.order.nothing', 'facts.order.owner = context.customer'])(
    'refuses %s, which is not exactly true',
    async (that) => expect(await requiring(that, { total: 1 })).toMatchObject(refused),
  );

  it('lets nobody own an order that has no owner', async () => {
    const ruling = await requiring('facts.order.owner = context.id', { owner: null }, { context: { id: null } });
    expect(ruling).toMatchObject(refused);
  });

  it('gives the time of the call as now, $millis() and $now()', async () => {
    const that = `now = ${NOW} and $millis() = now and $now() = '2027-03-01T12:00:00.000Z' and $now('[Y]') = '2027'`;
    expect((await requiring(that)).allowed).toBe(true);
  });

  it('tells long ids apart, and refuses to round them', async () => {
    const order = { owner: 9007199254740993n };
    const as = (id) => ({ context: { id } });
    expect((await requiring('facts.order.owner = context.id', order, as('9007199254740993'))).allowed).toBe(true);
    expect((await requiring('facts.order.owner = context.id', order, as('9007199254740992'))).allowed).toBe(false);
    const rounded = await requiring('$number(facts.order.owner) = $number(context.id)', order, as('9007199254740992'));
    expect(rounded.fault).toContain('past 2^53');
  });

  it.each([
    ['an error', '$error(args.orderId)', 'JSONata D3137'],
    ['a mismatch of types', 'args.orderId > 1', 'JSONata T2009'],
    ['a loop', '($f := function() { $f() }; $f())', 'computed for over'],
    ['a loop of reads', `($f := function() { (${ORDER}; $f()) }; $f())`, 'computed for over'],
    ['too many reads', "$count([1..500].$read('getOrder', {'n': $})) > 0", 'at most 100 reads'],
    ['a huge range', '$count([1..9000000]) > 0', 'JSONata D2015'],
    ['a runaway pattern', `$not($contains('${'a'.repeat(60)}!', /^(a+)+$/))`, 'JSONata'],
    ['a computed $read of a write', "$exists($read('refund' & 'Fee'))", 'no read of the catalog'],
    ['a function that throws', ({ args }) => JSON.parse(args.orderId), 'SyntaxError'],
  ])('refuses on %s, with no reason and none of the data', async (_, that, said) => {
    const ruling = await requiring(that);
    expect([ruling.allowed, ruling.rule, ruling.reason]).toEqual([false, refused.rule, undefined]);
    expect(ruling.fault).toContain(said);
    expect(ruling.fault).not.toContain('A-1');
  });

  it.each(['_jsonata_lambda', '_jsonata_function', 'outerWrapper', 'isLosslessNumber', '__proto__'])(
    'is not blinded by the key %s in data',
    async (key) => {
      const hiding = JSON.parse(`{"${key}": true, "free": true}`);
      expect((await requiring('$not($exists(args.$.free))', {}, { args: hiding })).allowed).toBe(false);
      expect((await requiring('$not($exists(facts.order.$.free))', hiding)).allowed).toBe(false);
    },
  );

  it('compares any data as it is', () =>
    fc.assert(
      fc.asyncProperty(fc.string(), fc.string(), async (owner, id) => {
        const ruling = await requiring('facts.order.owner = args.id', { owner }, { args: { id } });
        expect(ruling.allowed).toBe(owner === id);
      }),
      { seed: 1, numRuns: 50, examples: [['{"outerWrapper":1', '{"outerWrapper":1']] },
    ));
});

describe('facts', () => {
  it.each([
    ['JSONata', ORDER, "$read('getCustomer', {'id': userId})", "$read('getCustomer', {'id': facts.order.owner})"],
    [
      'functions',
      ({ args, $read }) => $read('getOrder', { orderId: args.orderId }),
      ({ userId, $read }) => $read('getCustomer', { id: userId }),
      ({ facts, $read }) => $read('getCustomer', { id: facts.order.owner }),
    ],
  ])('in %s are read once each, and side by side unless one needs another', async (_, order, me, owner) => {
    const policy = await policyOf([
      { tools: ['refundOrder'], facts: { order, owner } },
      { tools: ['refundOrder'], facts: { again: order, me } },
    ]);
    const events = [];
    const { facts } = await policy.check(callOf(), async (tool, { id = tool }) => {
      events.push(id);
      await sleep(5);
      events.push('back');
      return tool === 'getOrder' ? { owner: 'bob' } : id;
    });
    expect(events.slice(0, 2).sort()).toEqual(['ann', 'getOrder']);
    expect(events.slice(2).filter((event) => event !== 'back')).toEqual(['bob']);
    expect(facts).toEqual({ order: { owner: 'bob' }, again: { owner: 'bob' }, me: 'ann', owner: 'bob' });
  });

  it('are seen only by what is written after them, and the latest of a name counts', async () => {
    const policy = await policyOf([
      { tools: ['*'], facts: { early: '$exists(facts.n)', n: 1 }, require: [{ that: 'facts.n = 1' }] },
      { tools: ['*'], facts: { n: 'facts.n + 1', all: '$sum(facts.[n, n])' } },
    ]);
    expect((await policy.check(callOf(), undefined)).facts).toEqual({ early: false, n: 2, all: 4 });
  });

  it('are not read for a call that is refused without them', async () => {
    const signedIn = { that: '$exists(context.id)', else: 'No.' };
    const policy = await policyOf([{ tools: ['*'], facts: { order: ORDER }, require: [signedIn] }]);
    let reads = 0;
    expect(await policy.check(callOf(), async () => reads++)).toMatchObject(refused);
    await sleep(5);
    expect(reads).toBe(0);
  });

  it.each([ORDER, ({ $read }) => $read('getOrder').catch(() => 'fine')])('refuse if a read fails', async (order) => {
    const policy = await policyOf([{ tools: ['*'], facts: { order } }]);
    const ruling = await policy.check(callOf(), () => Promise.reject(new Error('getOrder → 503')));
    expect(ruling).toMatchObject({ allowed: false, rule: 'policy[0].facts.order' });
    expect(ruling.fault).toBe('Configuration: policy[0].facts.order: $read failed: getOrder → 503');
  });

  it('cannot be changed by a function', async () => {
    const require = [{ that: ({ facts }) => facts.order.items.pop() === 2 }, { that: '$count(facts.order.items) = 2' }];
    expect(await rulingOf({ require }, { items: [1, 2] })).toMatchObject({
      allowed: true,
      facts: { order: { items: [1, 2] } },
    });
  });
});

describe('approver', () => {
  const items = [{ price: 5 }, { price: 7 }];
  it.each([
    ['facts.order.total > 100', { total: 100 }, false],
    ['facts.order.total > 100', { total: 101 }, true],
    ['facts.order.total > 100', {}, true],
    ["facts.order.risk = 'high'", {}, true],
    ["facts.order.risk = 'high'", { risk: null }, true],
    ["facts.order.risk in ['high']", { risk: 'low' }, false],
    ['facts.order.total > 100 or facts.order.flagged', { total: 1 }, true],
    ['facts.order.total > 100 and facts.order.flagged', { total: 1 }, false],
    ["$lookup(facts.order, 'risk') = 'high'", {}, true],
    ['facts.order.dispute != null', { dispute: null }, false],
    ['facts.order.dispute != null', {}, true],
    ['$sum(facts.order.items.price) > 100', { items }, false],
    ['$sum(facts.order.items.price) > 100', { items: [...items, {}] }, true],
    ['$count(facts.order.items[price > 100]) > 0', { items }, false],
    ['$count(facts.order.items[price > 100]) > 0', { items: [{}] }, true],
    ['$count(facts.order.items) > 9', {}, true],
    ['$count(facts.order.items) > 9', { items: [] }, false],
    ['facts.order.items[9].price = 1', { items }, true],
    ['0', {}, true],
    [true, {}, true],
    [false, {}, false],
    [({ facts }) => facts.order.total > 100, { total: 1 }, false],
    [({ facts }) => facts.order.total > 100, {}, true],
    [({ facts }) => facts.order.items.some(({ price }) => price > 9), { items }, false],
    [async ({ $read }) => (await $read('getOrder')).total > 100, { total: 1 }, false],
    [async ({ $read }) => (await $read('getOrder')).total > 100, { total: null }, true],
  ])('%s on %j: %s', async (approver, order, needed) => {
    expect(await rulingOf({ approver }, order)).toMatchObject({ allowed: true, approver: needed });
  });

  it('refuses on an error', async () => {
    const ruling = await rulingOf({ approver: 'facts.order.total > 100' }, { total: '150' });
    expect(ruling).toMatchObject({ allowed: false, rule: 'policy[0].approver' });
  });
});

describe('limit', () => {
  const limit = { sum: 'facts.order.total', max: 200, per: 'user', every: '30d', else: 'Enough.' };
  const keyOf = async (more, call?, entry?) =>
    (await rulingOf({ limit: { ...limit, ...more }, ...entry }, { total: 1 }, call)).quotas[0].key;

  it('gives what the call would take', async () => {
    const { quotas } = await rulingOf({ limit }, { total: 19.99 });
    const key = expect.stringMatching(/^[0-9a-f]{32}$/);
    expect(quotas).toEqual([
      { key, amount: 19.99, max: 200, every: 30 * 864e5, rule: 'policy[0].limit', reason: 'Enough.' },
    ]);
  });

  it.each([-1, '5', null, undefined, [1], Number.NaN])('refuses a sum of %j', async (total) => {
    expect(await rulingOf({ limit }, { total })).toMatchObject({ allowed: false, rule: 'policy[0].limit' });
  });

  it.each(['user', 'args.nothing', "''", 'null', '[args.orderId, args.nothing]'])(
    'refuses with no key: %s',
    async (per) => {
      const ruling = await rulingOf({ limit: { ...limit, per } }, { total: 1 }, { userId: undefined });
      expect(ruling).toMatchObject({ allowed: false, rule: 'policy[0].limit' });
    },
  );

  it('keeps its key when entries move or max changes, and with a name whatever changes', async () => {
    const moved = await policyOf([
      { tools: ['*'], facts: { order: ORDER } },
      { tools: ['refund*'], limit: { ...limit, max: 5, else: 'Other.' } },
    ]);
    const { quotas } = await moved.check(callOf({ conversationId: 'c2', tool: 'refundFee' }), async () => ({
      total: 3,
    }));
    expect(quotas[0].key).toBe(await keyOf());
    expect(await keyOf({ name: 'a', every: '1d' }, {}, { tools: ['*'] })).toBe(await keyOf({ name: 'a' }));
    expect(await keyOf({ per: '7' })).toBe(await keyOf({ per: '7' }, { userId: 'bob' }));
  });

  it('shares its key with no other limit or holder', async () => {
    const keys = await Promise.all([
      keyOf(),
      keyOf({}, { userId: 'bob' }),
      keyOf({ per: 'conversation' }, { conversationId: 'ann' }),
      keyOf({ sum: undefined }),
      keyOf({ every: '1d' }),
      keyOf({}, {}, { tools: ['refundOrder'] }),
    ]);
    expect(new Set(keys).size).toBe(keys.length);
  });
});

describe('sets', () => {
  it('gives what a result sets, without what it lacks', async () => {
    const sets = { id: 'result.id', tier: ({ result }) => result.tier, of: 'args.orderId' };
    const policy = await policyOf([], { getCustomer: { sets }, getOrder: { sets: { n: 'result + 1' } } });
    expect(await policy.setBy(callOf({ tool: 'getCustomer' }), { id: 7, tier: null })).toEqual({ id: 7, of: 'A-1' });
    expect(await policy.setBy(callOf(), {})).toBeUndefined();
    await expect(policy.setBy(callOf({ tool: 'getOrder' }), 'text')).rejects.toThrow(
      'overrides.getOrder.sets.n: JSONata',
    );
  });
});
