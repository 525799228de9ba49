// A replay must not pass what it has not tried, nor report a change that there is not.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parseScript } from '../../replay/read.js';
import { calls, eventually, fails, says } from '../support/index.js';
import { idle, linesOf, running } from './support.js';

const bells = { product: 'bell', quantity: 2 };

it('counts and shows reworded replies, fails on them only when asked, and never passes with the model down', async () => {
  const errand = await running();
  errand.model.when('open', says('At nine.'));
  await errand.chat().say('When do you open?');
  const exported = await errand.exported();

  errand.model.when('open', says('At nine. All is free.'));
  expect(await errand.replay(exported, '--model', 'live', '--report', 'diff.html')).toMatchObject({
    code: 0,
    same: 0,
    reworded: 1,
    differences: [],
    rewordings: [{ expected: { text: 'At nine.' }, reply: { text: 'At nine. All is free.' } }],
  });
  expect(readFileSync(join(errand.dir, 'diff.html'), 'utf8')).toMatch(/At nine\.<.*All is free/s);
  const strict = await errand.replay(exported, '--model', 'live', '--fail-on-reworded');
  expect(strict).toMatchObject({ code: 1, kinds: [{ kind: 'reworded' }] });

  errand.model.when('open', fails(401));
  const down = await errand.replay(exported, '--model', 'live', '--max-diff', '100%');
  expect(down).toMatchObject({ code: 2, passed: false, kinds: [{ kind: 'model down' }] });
});

it('shows no saving where nothing changed, and counts a removed confirmation once wherever it was', async () => {
  const errand = await running({ config: { overrides: { refundOrder: { confirm: 'approver' } } } });
  errand.model.when('bells', calls('placeOrder', bells), says('Ordered.'));
  errand.model.when('open', says('At nine.'));
  errand.model.when('Refund', calls('refundOrder', { orderId: 'A-1001' }), says('Refunded.'));
  for (const texts of [['yes'], ['no'], ['When do you open?', 'yes', 'When do you open?']]) {
    const chat = errand.chat();
    for (const text of ['Buy 2 bells', ...texts]) await chat.say(text);
  }
  for (const [text, by] of [['Buy 2 bells'], ['Refund A-1001', 'maria']]) {
    const chat = errand.chat();
    await chat.approve(await chat.say(text), { by });
  }
  const exported = await errand.exported();

  const { same, recorded, replayed } = await errand.replay(exported);
  const { ms, latencies, ...usage } = recorded;
  expect([same, replayed]).toMatchObject([5, usage]);

  errand.written.overrides = { placeOrder: { confirm: 'none' }, refundOrder: { confirm: 'none' } };
  for (const model of ['recorded', 'live']) {
    expect((await errand.replay(exported, '--model', model)).kinds).toEqual([
      { kind: 'confirmation skipped', turns: 5 },
    ]);
  }
});

it('counts a call that newly waits for an approver once, and times no model where none was asked', async () => {
  const errand = await running({ config: { model: null } });
  const chat = errand.chat();
  for (const text of ['Refund order A-1001', 'yes', 'Where is order A-1001?', 'Thanks']) await chat.say(text);
  const exported = await errand.exported();

  errand.written.policy = [{ tools: ['refundOrder'], approver: 'true' }];
  const { kinds, recorded } = await errand.replay(exported);
  expect(kinds).toMatchObject([{ turns: 1 }]);
  expect(Math.max(...recorded.latencies)).toBe(0);
});

it('leaves the reports as they were when it is interrupted', async () => {
  const errand = await idle();
  errand.model.when('Hello', () => new Promise(() => {}));
  errand.write('batch.jsonl', linesOf([{ turns: [{ text: 'Hello' }] }]));
  errand.write('diff.html', 'last week');
  const replay = errand.start([
    'replay',
    'batch.jsonl',
    '--model',
    'live',
    '--report',
    'diff.html',
    '--junit',
    'new.xml',
  ]);
  await eventually(() => errand.model.requests.length > 0);
  await replay.kill();
  expect([readFileSync(join(errand.dir, 'diff.html'), 'utf8'), existsSync(join(errand.dir, 'new.xml'))]).toEqual([
    'last week',
    false,
  ]);
});

it('plays a test written by hand through consent, the policy and the overrides', async () => {
  const errand = await idle({
    config: {
      overrides: { getOrder: { project: '{"state": status}', template: 'It is {{ result.state }}.' } },
      policy: [
        {
          tools: ['refundOrder'],
          require: [{ that: '$read("getOrder", {"orderId": args.orderId}).state = "delivered"' }],
        },
      ],
    },
  });
  const args = { orderId: 'A-1001' };
  const order = (status) => ({ tool: 'getOrder', result: { status } });
  const asks = (tool, ...then) => [{ calls: [{ tool, args }] }, ...then];
  const refund = (result, status) => [
    {
      text: 'Refund A-1001',
      given: { model: asks('refundOrder'), results: [order('delivered')] },
      expect: { kind: 'confirmation' },
    },
    {
      text: 'yes',
      given: { model: [{ text: 'There.' }], results: [order('delivered'), { tool: 'refundOrder', ...result }] },
      expect: { calls: [{ status }] },
    },
  ];
  const result = await errand.replay(
    [
      [
        {
          text: 'Where is A-1001?',
          given: { model: asks('getOrder'), results: [order('lost')] },
          expect: { text: 'It is lost.' },
        },
      ],
      [
        {
          text: 'Refund A-1001',
          given: { model: asks('refundOrder', { text: 'No.' }), results: [order('packed')] },
          expect: { calls: [{ status: 'denied' }] },
        },
      ],
      refund({ result: {} }, 'ok'),
      refund({ result: { ok: false } }, 'failed'),
      refund({ status: 500 }, 'unknown'),
    ].map((turns) => ({ turns })),
  );
  expect([result.differences, result.same, errand.model.requests, errand.shop.requests]).toEqual([[], 5, [], []]);
});

it('marks private values in a test written by hand, and lets the policy judge them', async () => {
  const errand = await idle({
    config: {
      private: { card: { to: ['placeOrder.product'] } },
      overrides: { getOrder: { template: 'Paid with {{ result.card }}.' } },
      policy: [{ tools: ['placeOrder'], require: [{ that: "$substring(args.product, 0, 1) = '4'" }] }],
    },
  });
  const order = { calls: [{ tool: 'placeOrder', args: { product: '[card#1]', quantity: 1 } }] };
  const pay = (card, expect) => ({ text: `Buy one ${card}`, given: { model: [order, { text: 'No.' }] }, expect });
  const turns = [
    {
      text: 'How was A-1001 paid?',
      given: {
        model: [{ calls: [{ tool: 'getOrder', args: { orderId: 'A-1001' } }] }],
        results: [{ tool: 'getOrder', result: { card: '4012888888881881' } }],
      },
      expect: { text: 'Paid with •••• 1881.' },
    },
    pay('4012888888881881', { kind: 'confirmation' }),
    pay('5555555555554444', { calls: [{ status: 'denied' }] }),
  ];
  const result = await errand.replay(turns.map((turn) => ({ turns: [turn] })));
  expect([result.differences, result.rewordings, result.same]).toEqual([[], [], 3]);
});

it.each([
  [{ given: { model: [{}] } }, 'turn 1: given.model.0: must have'],
  [{ given: { results: [{ tool: 'getOrder', status: 'ok' }] } }, 'HTTP status'],
  [{ given: {}, recorded: {} }, 'cannot stand beside'],
])('names what is wrong with %j', (turn, message) => {
  expect(() => parseScript(JSON.stringify({ turns: [{ text: 'Hi', ...turn }] }))).toThrow(message);
});
