// What the user is told of a write is true and whole, and what they take back is not sent.
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { calls, eventually, fails, says } from '../support/index.js';
import { latch, scene, several, statuses } from './scene.js';

const errand = scene({
  overrides: { sendParcel: { confirm: 'none' }, getOrder: { sets: { customerId: 'result.id' } } },
  policy: [
    {
      tools: ['refundOrder'],
      require: [
        { that: "args.orderId != 'Z-9999' or $exists(context.customerId)", else: 'Please sign in first.' },
        { that: "args.orderId != 'X-0000'", else: 'That order is not yours.' },
      ],
      approver: "args.orderId = 'E-5005'",
    },
  ],
  tools: [{ client: { name: 'payByPhone', description: 'Pay with the phone', parameters: { type: 'object' } } }],
  guardrails: { output: [{ deny: 'knife' }] },
});
const { say } = errand;

const bells = (quantity) => ['placeOrder', { product: 'bell', quantity }];
const refund = (orderId = 'A-1001') => ['refundOrder', { orderId }];
const parcel = ['sendParcel', { address: { city: 'Tartu', floor: 2 } }];
const waiting = ({ pending }) => pending.map(({ tool }) => tool);

describe('a write that is queued behind a running one', () => {
  async function queued() {
    const chat = errand.chat();
    await say(chat, 'Pay, then 2 of bell', several(['payByPhone'], bells(2)));
    const [{ callId }] = (await chat.say('yes')).pending;
    return { chat, pay: () => errand.client.result(chat.id, { callId, result: 'paid' }) };
  }

  it('can be withdrawn', async () => {
    const { chat, pay } = await queued();
    const reply = await say(chat, 'No bells after all', calls('drop_task', { tool: 'placeOrder' }));
    expect(reply.text).toMatch(/withdrawn/);
    expect([statuses(await pay()), errand.sent('placeOrder')]).toEqual([['payByPhone ok'], []]);
  });

  it('can be changed, and keeps its place', async () => {
    const { chat, pay } = await queued();
    expect((await say(chat, 'Make it 4', several(bells(4)))).text).toMatch(/withdrawn/);
    await say(chat, 'No, make it 3', several(bells(3)));
    expect((await chat.say('yes')).text).toMatch(/will follow/);
    expect(errand.sent('placeOrder')).toEqual([]);
    await pay();
    expect(errand.sent('placeOrder')).toEqual([{ product: 'bell', quantity: 3 }]);
  });

  it('is not doubled by a repeat', async () => {
    const { chat, pay } = await queued();
    expect(waiting(await say(chat, 'And my bells?', several(bells(2))))).toEqual(['payByPhone']);
    await pay();
    expect(errand.sent('placeOrder')).toHaveLength(1);
  });
});

describe('a waiting call', () => {
  it('is not replaced in silence when the context changes too', async () => {
    const chat = errand.chat();
    await say(chat, 'Refund E-5005', several(refund('E-5005')));
    await chat.say('yes');
    const reply = await say(chat, { text: 'Also B-2002', context: { page: 'b' } }, several(refund('B-2002')));
    expect(reply.text).toMatch(/E-5005.*withdrawn/);
  });

  it('that a guardrail blocks does not block later replies', async () => {
    const chat = errand.chat();
    expect((await say(chat, 'Buy 1 knife', calls('placeOrder', { product: 'knife', quantity: 1 }))).kind).toBe(
      'blocked',
    );
    const reply = await say(chat, 'When are you open?', says('From nine.'));
    expect([reply.kind, reply.pending]).toEqual(['answer', []]);
    expect(reply.text).toMatch(/^From nine\.\s+.*withdrawn/);
  });

  it('is declined by a no after a side question', async () => {
    const chat = errand.chat();
    await say(chat, 'Refund A-1001', several(refund()));
    await say(chat, 'Is it free?', says('It is. Anything else?'));
    expect(statuses(await chat.say('No'))).toEqual(['refundOrder denied']);
  });

  it('keeps the explanation that the model wrote beside it', async () => {
    const move = { ...several(refund(), ['getOpeningHours']), text: 'It goes back to your card.' };
    const reply = await say(errand.chat(), 'Refund A-1001, and your hours?', move, says('We open at nine.'));
    expect(reply.text).toMatch(/^We open at nine\.\s+It goes back to your card\.\s+Please confirm/);
  });
});

describe('no write passes', () => {
  it('one that lacks a value', async () => {
    const reply = await say(
      errand.chat(),
      'A bell to Tartu, floor 2',
      several(['placeOrder', { product: 'bell' }], parcel),
    );
    expect([reply.calls, waiting(reply)]).toEqual([[], ['sendParcel']]);
  });

  it('one that the model did not repeat after a yes', async () => {
    const chat = errand.chat();
    await say(chat, 'I live in Tartu, floor 2. Refund A-1001', several(refund()));
    const reply = await say(chat, 'Yes, and also send me a parcel', several(parcel));
    expect([reply.calls, waiting(reply)]).toEqual([[], ['refundOrder', 'sendParcel']]);
  });

  it('one that the policy refused', async () => {
    const reply = await say(errand.chat(), 'X-0000, then 2 of bell', several(refund('X-0000'), bells(2)), says('No.'));
    expect([statuses(reply), reply.pending]).toEqual([['refundOrder denied', 'placeOrder skipped'], []]);
  });
});

describe('the reply about a write', () => {
  async function confirmed(...moves) {
    const chat = errand.chat();
    await say(chat, 'Refund A-1001, then 2 of bell', several(refund()));
    return say(chat, 'yes', ...moves);
  }

  it('gives no raw result when the model is down', async () => {
    errand.shop.on('refundOrder', { body: { note: 'serial refunder' } });
    const { text } = await confirmed(fails(400));
    expect(text).toMatch(/done\.$/);
  });

  it('does not let the text beside the next call outrank a failure', async () => {
    errand.shop.on('refundOrder', { status: 409 });
    const before = await confirmed(calls(...bells(2), { text: 'It is refunded!' }));
    expect(before.text).toMatch(/refunded!.*did not work.*Please confirm/s);
    const asking = await confirmed(calls('placeOrder', { product: 'bell' }, { text: 'It is refunded! How many?' }));
    expect([asking.missing, asking.text]).toEqual([['quantity'], expect.not.stringContaining('refunded!')]);
  });

  it('ends by saying that a 202 is not done', async () => {
    errand.shop.on('refundOrder', { status: 202 });
    expect((await confirmed(says('It is done!'))).text).toMatch(/not been carried out yet\.$/);
  });

  it('leaves out a refusal that the same turn overcame', async () => {
    const again = several(refund('Z-9999'));
    const reply = await say(
      errand.chat(),
      'Z-9999; I am A-1001',
      again,
      calls('getOrder', { orderId: 'A-1001' }),
      again,
    );
    expect(reply.text).toMatch(/^Please confirm/);
  });

  it("has the rule's reason if the model gave none", async () => {
    const reply = await say(errand.chat(), 'X-0000, then 2 of bell', several(refund('X-0000')), several(bells(2)));
    expect(reply.text).toContain('That order is not yours.');
  });

  it('names the call that an approver edited', async () => {
    const chat = errand.chat();
    await say(chat, 'Refund E-5005', several(refund('E-5005')));
    const held = await chat.say('yes');
    errand.model.next(says('Your refund is done.'));
    expect((await chat.approve(held, { by: 'finance', args: { orderId: 'B-2002' } })).text).toContain('B-2002');
  });

  it('is true although the store was away when the API answered', async () => {
    const finish = vi.spyOn(errand.store.calls, 'finish').mockRejectedValueOnce(new Error('The store is away.'));
    onTestFinished(() => finish.mockRestore());
    expect(statuses(await confirmed())).toEqual(['refundOrder ok']);
    expect(finish).toHaveBeenCalledTimes(2);
  });

  it('does not call it cancelled once it has gone out', async () => {
    const { opened, open } = latch();
    errand.shop.on('refundOrder', { wait: opened });
    const chat = errand.chat();
    await say(chat, 'Refund A-1001, then 2 of bell', several(refund(), bells(2)));
    const reply = chat.say('yes');
    await eventually(() => errand.sent('refundOrder').length === 1);
    await errand.client.start(chat.id, { name: 'cancel', payload: {} });
    open();
    const { text } = await reply;
    expect(text).toMatch(/A-1001.*done/);
    expect(text).not.toMatch(/cancelled|unavailable/);
  });
});
