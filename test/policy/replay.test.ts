import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { linesOf, parsed } from '../replay/support.js';
import { calls, type Stage, says, stage } from '../support/index.js';
import { ORDER } from './engine.js';
import { buy, orderOf, refund, rules } from './shop.js';

let errand: Stage;
let recorded = [];
const only = (...ids) => recorded.filter(({ id }) => ids.includes(id));

beforeAll(async () => {
  const token = { tools: ['closeAccount'], facts: { seen: "$read('searchProducts', {'query': context.apiToken})" } };
  errand = await stage({ config: { ...rules, policy: [...rules.policy, token] } });
  const { model, shop } = errand;
  shop.on('getOrder', orderOf);
  shop.on('searchProducts', ({ args }) => ({ body: { customer: args.query.slice(0, 3) } }));
  async function say(id, text, ...moves) {
    model.reset();
    model.next(...moves);
    return errand.chat({ userId: 'ann' }, id).say(text);
  }

  await say('small', 'Refund A-0040, it is late', refund('A-0040'));
  await say('small', 'yes');
  await say('small', 'And buy 2 bells', buy(2));
  await say('small', 'yes');
  await say('large', 'Refund A-0150, it is late', refund('A-0150'));
  await errand.chat({}, 'large').approve(await say('large', 'yes'), { by: 'desk' });
  await say('over', 'Refund A-0020, it is late', refund('A-0020'), says('Sorry.'));
  await say('packed', 'Refund P-0005, it is late', refund('P-0005'), says('Sorry.'));
  await say('changed', 'Refund A-0005, it is late', refund('A-0005'));
  shop.on('getOrder', { status: 404 });
  await say('changed', 'yes');
  shop.on('getOrder', orderOf);
  await say('two', 'I am ann', calls('searchProducts', { query: 'ann' }), calls('listOrders'), says('Hello.'));
  await say('two', 'I am bob', calls('searchProducts', { query: 'bob' }), says('No.'));
  await say('looked', 'Where is A-0007?', calls('getOrder', { orderId: 'A-0007' }), says('There.'));
  for (const _ of [1, 2]) {
    await say('looked', 'Buy 1 bell', buy(1));
    await say('looked', 'yes');
  }
  model.next(calls('closeAccount'));
  await errand.chat({ context: { apiToken: 'context-token' } }, 'token').say('Close my account');
  recorded = parsed((await errand.run('export')).stdout);
  shop.reset();
}, 120_000);
afterAll(() => errand.stop());

async function replay(conversations, policy?, ...options) {
  errand.write('batch.jsonl', linesOf(conversations));
  errand.write('changed.json', { ...errand.written, ...(policy && { policy }) });
  const { code, stdout, stderr } = await errand.run('replay', 'batch.jsonl', '--config', 'changed.json', ...options);
  if (!stdout) throw new Error(stderr);
  return { code, stdout, ...(options.includes('--json') && JSON.parse(stdout)) };
}

it('replays the same under the same policy, on recorded facts alone', async () => {
  expect(await replay(recorded, undefined, '--json')).toMatchObject({
    differences: [],
    same: 8,
    refusals: [],
    code: 0,
  });
  expect(errand.shop.requests).toEqual([]);
  expect(only('over')[0].turns[0].recorded.refusals).toMatchObject([{ rule: 'policy[0].limit' }]);
  expect(JSON.stringify(recorded)).not.toContain('context-token');
});

it('lists each recorded call that a new rule would have refused, once, and judges the later turns as they were', async () => {
  const stricter = [
    ...rules.policy,
    { tools: ['refundOrder'], require: [{ that: 'facts.order.total < 30', else: 'Too much.' }] },
    { tools: ['placeOrder'], require: [{ that: 'args.quantity < 2' }] },
  ];
  const result = await replay(only('small', 'large', 'looked'), stricter, '--json', '--report', 'report.html');
  expect(result.refusals.map(({ id, turn, tool, rule }) => `${id} ${turn} ${tool} ${rule}`).sort()).toEqual([
    'large 1 refundOrder policy[3].require[0]',
    'small 1 refundOrder policy[3].require[0]',
    'small 3 placeOrder policy[4].require[0]',
  ]);
  expect(result).toMatchObject({ code: 1, same: 1, kinds: [{ kind: 'refused by policy', turns: 3 }] });
  expect(readFileSync(join(errand.dir, 'report.html'), 'utf8')).toContain('policy[4].require[0] would have refused');
});

it("adds a limit up across the file's conversations, in the order of their clocks", async () => {
  const [refunds] = rules.policy;
  const lower = [{ ...refunds, limit: { ...refunds.limit, max: 160 } }];
  const conversations = [...only('large'), ...only('small')];
  const { code, stdout } = await replay(conversations, lower);
  expect(stdout).toMatch(
    /refused 1 recorded call:\n.*\npolicy\[0\]\.limit +large +3 +refundOrder \{"orderId":"A-0150"/,
  );
  expect(code).toBe(1);
});

it('gives a new rule a read of the same conversation, but none from before a write', async () => {
  const read = ORDER.replace('args.orderId', "'A-0007'");
  const policy = [{ tools: ['placeOrder'], facts: { order: read }, require: [{ that: 'facts.order.total > 7' }] }];
  const result = await replay(only('looked'), policy, '--json');
  expect(result.refusals).toMatchObject([{ turn: 2, rule: 'policy[0].require[0]' }]);
  expect(result.unjudged).toMatchObject([
    {
      turn: 4,
      tool: 'placeOrder',
      rule: 'policy[0].facts.order',
      read: { tool: 'getOrder', args: { orderId: 'A-0007' } },
    },
  ]);
});

it('says where a fact was not recorded, as in an export from before the policy, and reads it if asked to', async () => {
  const [{ turns }] = only('small');
  const bare = [
    { turns: turns.slice(0, 2).map((turn) => ({ ...turn, recorded: { ...turn.recorded, facts: undefined } })) },
  ];
  const { code, stdout } = await replay(bare);
  expect(stdout).toMatch(
    /not recorded: 1 turn\n.*\n +policy\[0\]\.facts\.order could not judge refundOrder .*: getOrder .* was not recorded/,
  );
  expect([code, stdout.includes('would have refused')]).toEqual([1, false]);

  errand.shop.on('getOrder', orderOf);
  expect((await replay(bare, undefined, '--tools', 'live')).code).toBe(0);
  expect(errand.shop.requests.map(({ operation }) => operation)).toEqual(['getOrder', 'getOrder']);
});
