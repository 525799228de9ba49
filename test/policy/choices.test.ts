import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { linesOf, parsed } from '../replay/support.js';
import { calls, type Stage, says, stage } from '../support/index.js';
import { ORDER } from './engine.js';

const text = { type: 'string' };
const rules = {
  overrides: {
    refundOrder: { ask: { itemId: text }, choices: { itemId: `${ORDER}.items` } },
    placeOrder: { choices: { product: "['bell', 'Lamp']", quantity: "args.product = 'bell' ? [1, 2] : 7" } },
  },
  policy: [{ tools: ['refundOrder'], require: [{ that: `${ORDER}.owner = userId`, else: 'That is not yours.' }] }],
};
const titles = ({ buttons = [] }) => buttons.map(({ title }) => title);

let errand: Stage;
beforeAll(async () => {
  errand = await stage({ config: rules });
});
afterAll(() => errand.stop());
beforeEach(() => {
  errand.model.reset();
  errand.shop.reset();
  errand.shop.on('getOrder', { body: { owner: 'ann', items: ['k71x', 'm20z'] } });
});

function refund(args = {}, { userId = 'ann', id = undefined } = {}) {
  errand.model.next(calls('refundOrder', { orderId: 'A-1001', ...args }));
  const chat = errand.chat({ userId }, id);
  return { chat, reply: chat.say('Refund A-1001, perhaps q55q') };
}

it('offers the choices as buttons, which need no model, and replays them from the recorded facts', async () => {
  const { chat, reply } = refund();
  expect(await reply).toMatchObject({ kind: 'question', missing: ['itemId'], calls: [] });
  expect(titles(await reply)).toEqual(['k71x', 'm20z']);
  expect(errand.shop.received('getOrder')).toHaveLength(1);
  expect(await chat.say('M20Z')).toMatchObject({ pending: [{ args: { itemId: 'm20z' } }], usage: { modelCalls: 0 } });

  const recorded = parsed((await errand.run('export')).stdout).filter(({ id }) => id === chat.id);
  errand.write('choices.jsonl', linesOf(recorded));
  errand.shop.reset();
  expect((await errand.run('replay', 'choices.jsonl')).stdout).toContain('1 the same, 0 different');
  expect(errand.shop.received('getOrder')).toEqual([]);
}, 90_000);

it('accepts no other value, and tells the model what there is', async () => {
  errand.model.next(calls('refundOrder', { orderId: 'A-1001', itemId: 'q55q' }), says('Which item?'));
  const reply = await errand.chat({ userId: 'ann' }).say('Refund q55q of A-1001');
  expect([reply.pending, reply.missing, titles(reply)]).toEqual([[], ['itemId'], ['k71x', 'm20z']]);
  expect(JSON.stringify(errand.model.requests.at(-1))).toMatch(/may choose itemId from.*k71x.*m20z/);
});

it('lets the model pick an identifier that was offered', async () => {
  const { chat, reply } = refund();
  await reply;
  errand.model.next(calls('refundOrder', { itemId: 'm20z' }));
  expect((await chat.say('The latter, I suppose')).pending).toMatchObject([{ args: { itemId: 'm20z' } }]);
});

it('shows no choice of a call that the policy refuses', async () => {
  const reply = await refund({}, { userId: 'bob' }).reply;
  expect(reply).toMatchObject({ calls: [{ status: 'denied' }], missing: [] });
  expect(JSON.stringify([reply, errand.model.requests])).not.toContain('k71x');
});

it('asks in the order written, and holds a later value to an earlier one', async () => {
  errand.model.next(calls('placeOrder'));
  const chat = errand.chat();
  expect(titles(await chat.say('I want to buy something'))).toEqual(['bell', 'Lamp']);
  expect(titles(await chat.say('bell'))).toEqual(['1', '2']);
  expect((await chat.say('7')).text).toContain('It must be one of these: 1, 2.');
  expect((await chat.say('2')).kind).toBe('confirmation');
  errand.model.next(calls('placeOrder', { product: 'lamp' }), says('How many?'));
  expect(titles(await chat.say('Make that a lamp'))).toEqual(['7']);
});

it('says so when there is nothing to choose', async () => {
  errand.shop.on('getOrder', { body: { owner: 'ann', items: [] } });
  expect(await refund().reply).toMatchObject({ kind: 'question', text: expect.stringContaining('nothing to choose') });
});

it.each([{ status: 404 }, { body: { owner: 'ann', items: [{ id: 'k71x' }] } }])(
  'refuses clearly if they fail: %j',
  async (answer) => {
    errand.shop.on('getOrder', answer);
    const { chat, reply } = refund({ itemId: 'q55q' });
    expect(await reply).toMatchObject({ calls: [{ status: 'denied' }], pending: [] });
    expect(JSON.stringify(errand.model.requests.at(-1))).toContain('could not look up the choices');
    expect((await chat.state()).tasks).toEqual([]);
  },
);

it.each([
  ['is gone', { body: { owner: 'ann', items: ['k71x'] } }, /no longer available/],
  ['cannot be looked up', { body: { owner: 'ann', items: [{}] } }, /could not look up the choices/],
])('sends nothing at the yes if the choice %s by then', async (_, answer, reason) => {
  const { chat, reply } = refund();
  await reply;
  expect((await chat.say('m20z')).kind).toBe('confirmation');
  errand.shop.on('getOrder', answer);
  errand.model.next(says('Sorry.'));
  const refusal = await chat.say('yes');
  expect(refusal).toMatchObject({ calls: [{ status: 'denied' }], pending: [] });
  expect(JSON.stringify([refusal.text, errand.model.requests.at(-1)])).toMatch(reason);
  expect(errand.shop.received('refundOrder')).toEqual([]);
});

it('shows none while the tool that they are read from is paused', async () => {
  await errand.run('pause', 'getOrder');
  const reply = await refund().reply.finally(() => errand.run('resume', 'getOrder'));
  expect(reply).toMatchObject({ calls: [{ status: 'denied' }], pending: [] });
  expect(errand.shop.received('getOrder')).toEqual([]);
}, 90_000);

it('sends an idempotent write again, though its first sending has used the choice up', async () => {
  const refundOrder = { ...rules.overrides.refundOrder, idempotent: true };
  await errand.restartWorker({ overrides: { refundOrder } });
  const { chat, reply } = refund();
  await reply;
  await chat.say('m20z');
  errand.shop.on('refundOrder', () => {
    errand.shop.on('getOrder', { body: { owner: 'ann', items: [] } });
    return errand.shop.received('refundOrder').length > 1 ? { body: {} } : { status: 500 };
  });
  errand.model.next(says('Done.'));
  expect((await chat.say('yes')).calls).toMatchObject([{ status: 'ok' }]);
});

it('keeps a private choice from the model, and still knows it at the yes', async () => {
  errand.shop.on('getOrder', { body: { owner: 'ann', items: ['ann@example.com', 'bob@example.com'] } });
  await errand.restartWorker({ ...rules, private: { email: { to: ['refundOrder.itemId'] } } });
  const { chat, reply } = refund();
  expect(await reply).toMatchObject({ missing: ['itemId'] });
  expect(titles(await reply)).toEqual([]);
  expect((await chat.say('bob@example.com')).kind).toBe('confirmation');
  errand.model.next(says('Done.'));
  expect((await chat.say('yes')).calls).toMatchObject([{ status: 'ok' }]);
  expect(JSON.stringify(errand.model.requests)).not.toContain('@example.com');
});

it('takes a function, and tells a user with no model of its failure', async () => {
  const items = async ({ args, $read }) => (await $read('getOrder', { orderId: args.orderId })).items;
  await errand.restartWorker({
    model: undefined,
    overrides: { refundOrder: { ask: { itemId: text }, choices: { itemId: items } } },
  });
  const ask = () => errand.chat({ userId: 'ann' }).say('Refund order A-1001');
  expect(titles(await ask())).toEqual(['k71x', 'm20z']);
  errand.shop.on('getOrder', { status: 404 });
  expect((await ask()).text).toContain('I could not look up the choices for “item id”');
});

it.each([
  [{ prodct: '[1]' }, /choices.prodct: placeOrder has no such parameter.*product, quantity/],
  [{ product: '[1' }, /choices.product is not valid JSONata/],
  [{ product: "$read('refundOrder')" }, /choices.product: .*a write/],
])('stops the start at %j', async (choices, error) => {
  await expect(errand.restartWorker({ overrides: { placeOrder: { choices } } })).rejects.toThrow(error);
});
