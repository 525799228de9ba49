// One conversation for each kind of turn. Their recorded histories stand for the conversations that users have open.
import type { Client } from '@temporalio/client';
import { workflowIdOf } from '../../protocol/names.js';
import { calls, eventually, fails, type Stage, type StageOptions, says } from '../support/index.js';

type Chat = ReturnType<Stage['chat']>;

export interface Scenario {
  config?: StageOptions['config'];
  play(errand: Stage, chat: Chat, temporal: Client): Promise<unknown>;
}

const order = calls('getOrder', { orderId: 'A-1001' });
const bells = calls('placeOrder', { product: 'bell', quantity: 2 });
const asked = ({ model }: Stage, count: number) => eventually(() => model.requests.length >= count);

export const scenarios: Record<string, Scenario> = {
  answers: {
    config: { overrides: { getOpeningHours: { template: 'From {{ result.opens }}.' } } },
    async play({ model }, chat) {
      model.when('A-1001', order);
      model.when('open', calls('getOpeningHours'));
      model.when('Both', { calls: [...(order.calls ?? []), { name: 'searchProducts', args: { query: 'bell' } }] });
      model.when('Chain', calls('listOrders', { customerId: 'me' }), calls('getOrder', { orderId: 'C-3003' }));
      model.when('Loop', order, order, order);
      model.when('Broken', calls('getOrder', '{"order'), order);
      for (const text of [
        'Hello',
        'Where is A-1001?',
        'A-1001 again',
        'When do you open?',
        'Both',
        'Chain for me',
        'Loop',
        'Broken',
      ]) {
        await chat.say(text);
      }
    },
  },

  collecting: {
    async play({ model }, chat) {
      model.when('delivery', calls('quoteDelivery', { speed: 'express' }));
      model.when('Hmm', calls('quoteDelivery'));
      model.when('A-1001', order);
      const texts = [
        'A delivery?',
        'Where is A-1001?',
        '2031-03-05',
        'Another delivery?',
        'never mind',
        'Hmm',
        'Hmm',
        'Hmm',
        'yes',
        'Hmm',
      ];
      for (const text of texts) await chat.say(text);
    },
  },

  retries: {
    async play({ model, shop }, chat) {
      model.when('A-1001', order);
      model.when('open', calls('getOpeningHours'));
      shop.on('getOrder', (_, attempt) => (attempt === 1 ? { status: 503 } : undefined));
      shop.on('getOpeningHours', { status: 404 });
      await chat.say('Where is A-1001?');
      await chat.say('When do you open?');
      model.next(fails(500));
      await chat.say('Hello');
      model.next(says('At last.', { wait: 2200 }));
      await chat.say('Take your time');
      await chat.say('And now as a regular activity');
    },
  },

  writes: {
    config: { overrides: { refundOrder: { confirm: 'approver' }, closeAccount: { confirm: 'none' } } },
    async play({ model, shop, client }, chat) {
      model.when('bells', bells);
      model.when('make it 3', calls('placeOrder', { quantity: 3 }));
      model.when('Refund', calls('refundOrder', { orderId: 'A-1001' }));
      model.when('Close', calls('closeAccount'));
      for (const text of ['Buy 2 bells', 'No, make it 3', 'yes', 'Buy 2 bells', 'no']) await chat.say(text);
      await chat.say('Buy 2 bells', { headless: true });
      await chat.deny(await chat.say('Buy 2 bells'), { reason: 'Too dear' });
      await chat.approve(await chat.say('Buy 2 bells'), { args: { quantity: 4 }, remember: true });
      await chat.say('Buy 2 bells');
      await chat.approve(await chat.say('Refund A-1001'), { by: 'finance' });
      shop.on('closeAccount', { hangUp: true });
      const [lost] = (await chat.say('Close my account')).calls;
      await chat.say('Close it, please');
      await client.settle(chat.id, { callId: lost?.callId ?? '', status: 'failed' });
    },
  },

  backend: {
    config: ({ shop }) => ({
      guardrails: { input: [{ deny: 'forbidden' }], output: [{ deny: 'secret' }] },
      tools: [
        { openapi: './shop.json', baseUrl: shop.url },
        {
          client: { name: 'locate', description: 'Where the user is', parameters: { type: 'object' }, readOnly: true },
        },
      ],
    }),
    async play({ model, client }, chat, temporal) {
      model.when('Where am I', calls('locate'));
      model.when('Leak', says('The secret'));
      const [wait] = (await chat.say('Where am I?')).pending;
      await client.result(chat.id, { callId: wait?.callId ?? '', result: 'Tartu' });
      await client.notify(chat.id, { text: 'Your parcel is late.' });
      await client.handover(chat.id, { to: 'human' });
      await chat.say('Is anyone there?');
      await client.handover(chat.id, { to: 'assistant' });
      await chat.say('Something forbidden');
      await chat.say('Leak it', { id: 'once' });
      const handle = temporal.workflow.getHandle(workflowIdOf(chat.id));
      await handle.signal('message', { text: 42 });
      await handle.signal('message', { id: 'once', text: 'Leak it' });
      await chat.say('Hello');
    },
  },

  interruptions: {
    async play(errand, chat, temporal) {
      const { model, client } = errand;
      model.when('slowly', says('Too late.', { wait: 60_000 }));
      model.when('A-1001', { ...order, wait: 1000 });
      const steered = chat.say('Where is A-1001?');
      await asked(errand, 1);
      await Promise.all([steered, chat.say('Be brief', { steer: true })]);
      const handle = temporal.workflow.getHandle(workflowIdOf(chat.id));
      for (const cancel of [() => client.cancel(chat.id), () => handle.signal('cancel')]) {
        const count = model.requests.length;
        const slow = chat.say('Think slowly');
        await asked(errand, count + 1);
        await Promise.all([slow, cancel()]);
      }
    },
  },

  lifetime: {
    config: { limits: { taskTtl: '1s', closeAfter: '3s' } },
    async play({ model }, chat, temporal) {
      model.when('bells', bells);
      await chat.say('Hello');
      const handle = temporal.workflow.getHandle(workflowIdOf(chat.id));
      await handle.terminate();
      await chat.say('Buy 2 bells');
      await handle.result();
    },
  },

  jobs: {
    config: {
      overrides: { placeOrder: { finish: { poll: '200ms', within: '1m' } }, refundOrder: { finish: { within: '1m' } } },
    },
    async play({ model, shop, client, store }, chat) {
      model.when('bells', bells);
      model.when('Refund', calls('refundOrder', { orderId: 'A-1001' }));
      shop.on('placeOrder', { status: 202, headers: { location: '/orders/J-1' } });
      shop.on('refundOrder', { status: 202 });
      for (const text of ['Buy 2 bells', 'yes']) await chat.say(text);
      shop.on('getOrder', { status: 202 });
      for (const text of ['Buy 2 bells', 'yes', 'Refund A-1001']) await chat.say(text);
      const refund = (await chat.say('yes')).pending.at(-1);
      await client.result(chat.id, { callId: refund?.callId ?? '', error: 'The bank refused' });
      await client.handover(chat.id, { to: 'human' });
      shop.on('getOrder', {});
      await eventually(async () => (await store.jobs.of(chat.id)).length === 0);
      await client.handover(chat.id, { to: 'assistant' });
      await client.notify(chat.id, { id: 'visit', text: 'Some day.', at: '2999-01-01T00:00:00Z' });
      await client.notify(chat.id, { id: 'visit', text: 'Today.', at: new Date(Date.now() + 1000).toISOString() });
      await eventually(() => client.trace(chat.id, 'visit'));
    },
  },

  updates: {
    async play({ model }, chat, temporal) {
      model.when('bells', bells);
      await chat.say('Hello');
      const handle = temporal.workflow.getHandle(workflowIdOf(chat.id));
      const send = (message: object) => handle.executeUpdate('send', { args: [message] });
      await send({ id: 'once', text: 'Buy 2 bells' });
      await send({ text: 'yes' });
      await Promise.all([send({ id: 'once', text: 'Buy 2 bells' }), send({ text: 'Thank you' })]);
      await send({ text: 'Hello', unknown: true }).catch(() => {});
    },
  },

  'bare-signals': {
    async play({ model, temporal: { taskQueue } }, chat, temporal) {
      model.when('A-1001', { ...order, wait: 1500 });
      const workflowId = workflowIdOf(chat.id);
      const signalArgs = [{ text: 'Where is A-1001?' }];
      const handle = await temporal.workflow.signalWithStart('conversation', {
        workflowId,
        taskQueue,
        signal: 'message',
        signalArgs,
      });
      await handle.signal('message', { text: 'Thank you' });
      await eventually(async () => (await chat.transcript()).length === 4);
    },
  },
};
