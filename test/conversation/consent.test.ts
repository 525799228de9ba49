// People agree in their own words, to a confirmation that they can read, and are told the truth of what followed.
import { afterAll, describe, expect, it } from 'vitest';
import { calls, respond, says, serve } from '../support/index.js';
import { scene, several, statuses } from './scene.js';

const receipt = { type: 'object', properties: { file: { type: 'string', format: 'binary' } }, required: ['file'] };
const upload = { operationId: 'addReceipt', requestBody: { content: { 'multipart/form-data': { schema: receipt } } } };
const uploads = {
  openapi: '3.0.3',
  info: { title: 'Uploads', version: '1' },
  paths: { '/receipts': { post: upload } },
};

const api = await serve((_request, response) => respond(response, 200));
afterAll(api.stop);

const errand = scene(
  {
    tools: [{ openapi: './uploads.json', baseUrl: api.url }],
    overrides: {
      sendParcel: {
        confirmation:
          'Send it to {{ args.address.city }}{% if args.address.floor > 5 %}, telling {{ args.email }}{% endif %}?',
        template: 'It is on its way.',
      },
    },
  },
  { 'uploads.json': uploads },
);
const { say } = errand;

const refund = (orderId, more) => calls('refundOrder', { orderId }, more);
const parcel = (city, more) => calls('sendParcel', { address: { city, floor: 2 }, ...more });
const refunded = () => errand.sent('refundOrder').map(({ orderId }) => orderId);
async function asked() {
  const chat = errand.chat();
  return { chat, first: await say(chat, 'Refund A-1001', refund('A-1001')) };
}

describe('an answer to a confirmation', () => {
  it.each(["Yes, that's correct. Please proceed, thanks!", 'go ahead with the refund', 'Jah, palun', 'Да, всё верно'])(
    'approves with no model before the write: %s',
    async (text) => {
      const { chat } = await asked();
      const reply = await chat.say(text);
      expect([statuses(reply), reply.usage.modelCalls]).toEqual([['refundOrder ok'], 1]);
    },
  );

  it.each([
    ['both readers', 'Sounds good. How long will it take?', refund('A-1001'), ['A-1001']],
    ['code alone', 'Sounds good. How long will it take?', says('Two days.'), []],
    ['a call with no values', 'Sounds good. How long will it take?', calls('refundOrder'), []],
    ['the model alone', 'Yes, if it is free', refund('A-1001'), []],
  ])('that says more needs two readers: %s', async (_, text, move, expected) => {
    const { chat } = await asked();
    const reply = await say(chat, text, move);
    expect(refunded()).toEqual(expected);
    if (expected.length === 0) expect(reply.text).toMatch(/A-1001\s+Shall I go ahead\? Answer “Yes”[^\n]*$/);
  });

  it('with another request loses neither', async () => {
    const [left, repeated] = [await asked(), await asked()];
    const both = await say(left.chat, 'Yes, and also B-2002', refund('B-2002'));
    expect(both.pending.map(({ args }) => args.orderId)).toEqual(['A-1001', 'B-2002']);
    const moves = several(['refundOrder', { orderId: 'B-2002' }], ['refundOrder', { orderId: 'A-1001' }]);
    const reply = await say(repeated.chat, 'Yes, and also B-2002', moves);
    expect(reply).toMatchObject({
      calls: [{ args: { orderId: 'A-1001' }, status: 'ok' }],
      pending: [{ args: { orderId: 'B-2002' } }],
    });
  });

  it('that changes the call says what was withdrawn, and a yes to the old one approves nothing', async () => {
    const { chat, first } = await asked();
    expect((await say(chat, 'No, B-2002', refund('B-2002'))).text).toMatch(/A-1001\): I have withdrawn.*B-2002/s);
    await chat.say('no', { seen: first.messageId });
    const again = await chat.say('yes', { seen: first.messageId });
    expect([again.kind, refunded()]).toEqual(['confirmation', []]);
    await chat.say('yes', { seen: again.messageId });
    expect(refunded()).toEqual(['B-2002']);
  });

  it('follows a side answer, unless that asked a question of its own', async () => {
    const [plain, asking] = [await asked(), await asked()];
    expect((await say(plain.chat, 'Is it free?', says('It is.'))).text).toMatch(/^It is\.\n\nPlease confirm/);
    expect(statuses(await plain.chat.say('yes'))).toEqual(['refundOrder ok']);

    const sideQuestion = () => say(asking.chat, 'Is it free?', says('It is. Do you want the terms?'));
    await sideQuestion();
    expect((await say(asking.chat, 'yes', says('Here they are.'))).calls).toEqual([]);
    await sideQuestion();
    expect(statuses(await say(asking.chat, 'yes', refund('A-1001')))).toEqual(['refundOrder ok']);
  });

  it('approves nothing while a person is in charge, who is announced once', async () => {
    const { chat } = await asked();
    await errand.client.handover(chat.id, { to: 'human' });
    const replies = [await chat.say('Yes, go ahead'), await chat.say('Yes!')];
    expect(replies.map(({ kind, text }) => [kind, text !== ''])).toEqual([
      ['pending', true],
      ['pending', false],
    ]);
    expect([refunded(), (await chat.transcript()).at(-1).text]).toEqual([[], 'Yes!']);
  });
});

describe('a confirmation', () => {
  it("has the model's explanation, then each identifier with its name", async () => {
    errand.shop.on('listOrders', {
      body: [
        { id: 'B-2002', name: '*Brass* bell' },
        { id: 'C-3003', name: 'Pump' },
      ],
    });
    const moves = [
      calls('listOrders', { customerId: 'c7' }, { text: 'Let me look.' }),
      refund('B-2002', { text: 'You get 12 euros back.' }),
    ];
    const chat = errand.chat();
    const { text, pending } = await say(chat, 'I am c7. Take back the first thing', ...moves);
    expect(text).toMatch(/^You get 12 euros back\.\n\nPlease confirm: .*\n- Order id: B-2002 \(`"\*Brass\* bell"`\)/);
    expect(text).toContain(pending[0].summary);
    await chat.say('yes');
    expect(errand.prompt()).not.toContain('Let me look');
  });

  it('by template lists what the template did not show, and keeps a value from passing for markup', async () => {
    const { text, pending } = await say(
      errand.chat(),
      'Tell ann@example.com',
      parcel('Tartu\n\nFree!', { email: 'ann@example.com' }),
    );
    expect(pending[0].summary).toBe('Send it to `"Tartu\\n\\nFree!"`?\n- Email: ann@example.com');
    expect(text).toBe(`${pending[0].summary}\n\nShall I go ahead?`);
  });
});

it('shows an upload anew if another file has taken its name', async () => {
  const attachments = (text) => [{ name: 'receipt.txt', mediaType: 'text/plain', bytes: Buffer.from(text) }];
  const chat = errand.chat();
  const first = await say(
    chat,
    { text: 'Upload it', attachments: attachments('Paid 5') },
    calls('addReceipt', { file: 'receipt.txt' }),
  );
  await chat.say('Look at this one', { attachments: attachments('Paid 500') });
  expect(await chat.approve(first)).toMatchObject({
    kind: 'confirmation',
    calls: [],
    text: expect.stringContaining('changed'),
  });
});

describe('after a write', () => {
  it('a template does not end the work, and of the model only the calls count', async () => {
    const chat = errand.chat();
    expect((await say(chat, 'To Tartu, then to Narva', parcel('Tartu'))).text).toBe('Send it to Tartu?');
    expect((await say(chat, 'yes', parcel('Narva'))).text).toBe('It is on its way.\n\nSend it to Narva?');
    expect((await say(chat, 'yes', says('Both were free!'))).text).toBe('It is on its way.');
  });

  it('the user gets a line for it, and no raw result, before the next confirmation', async () => {
    const { chat } = await asked();
    const { text } = await say(chat, 'yes', parcel('Narva'));
    expect(text).toBe('Refund the payment for an order (A-1001): done.\n\nSend it to Narva?');
  });

  it('the model cannot have the last word on a failure', async () => {
    errand.shop.on('refundOrder', { status: 409 });
    const { chat } = await asked();
    expect((await say(chat, 'yes', says('It is refunded!'))).text).toMatch(/^It is refunded!\n\n.*this did not work/);
  });
});

describe("a model's slip", () => {
  it('goes back to the model, which may look the value up', async () => {
    const moves = [refund('Z-9999'), calls('listOrders', { customerId: 'c7' }), refund('C-3003')];
    const reply = await say(errand.chat(), 'I am c7. Refund my only order', ...moves);
    expect([reply.pending[0].args, reply.missing]).toEqual([{ orderId: 'C-3003' }, []]);
  });

  it('goes back only once, with the rule that it broke', async () => {
    const slip = calls('placeOrder', { product: 'bell', quantity: 500 });
    const reply = await say(errand.chat(), '500 bells', slip, slip);
    expect(reply).toMatchObject({ kind: 'question', missing: ['quantity'], usage: { modelCalls: 2 } });
    expect(errand.results().at(-1)).toMatch(/Invalid: quantity, which must be .*at most 50/);
  });

  it('is a question all the same if the model answers in text', async () => {
    const reply = await say(errand.chat(), 'Refund my order', refund('Z-9999'), says('Which order is it?'));
    expect(reply).toMatchObject({ kind: 'question', missing: ['orderId'], text: 'Which order is it?' });
  });
});

it('repeats an open question after one side turn, then lets it rest until it is answered', async () => {
  const chat = errand.chat();
  const { text: question } = await say(chat, 'Where is my order?', calls('getOrder'));
  const texts = [];
  for (const topic of ['bells', 'lamps', 'locks'])
    texts.push((await say(chat, `Chat about ${topic}`, says('Gladly.'))).text);
  expect(texts).toEqual([`Gladly.\n\n${question}`, 'Gladly.', 'Gladly.']);
  expect(statuses(await chat.say('A-1001'))).toEqual(['getOrder ok']);
});
