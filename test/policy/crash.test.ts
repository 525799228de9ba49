import { expect, it, onTestFinished } from 'vitest';
import { hold } from '../lifetime/support.js';
import { eventually, stageApart } from '../support/index.js';
import { buy, orderOf, refund, rules, statuses } from './shop.js';

it('keeps its totals through kill -9, and counts an unknown write until it is settled as failed', async () => {
  const errand = await stageApart({ config: rules });
  onTestFinished(errand.stop);
  const { model, shop, client } = errand;
  model.when('bells', buy(5));
  model.when('Refund', refund('A-0100'));
  const [buyer, refunder] = [errand.chat({ userId: 'ann' }), errand.chat({ userId: 'ann' })];
  const buyAgain = () => errand.chat({ userId: 'ann' }).say('Buy 5 bells');
  shop.on('getOrder', orderOf);
  await buyer.say('Buy 5 bells');
  await refunder.say('Refund A-0100, it is late');

  // One write is on its way, and the other's fact is being read.
  shop.on('placeOrder', { wait: hold().wait });
  shop.on('getOrder', { wait: hold().wait });
  const replies = Promise.all([buyer.say('yes'), refunder.say('yes')]);
  await eventually(() => shop.received('placeOrder').length === 1 && shop.received('getOrder').length === 2);
  await errand.worker.kill('SIGKILL');
  shop.on('getOrder', orderOf);
  await errand.startWorker();

  const [lost, refunded] = await replies;
  expect([statuses(lost), statuses(refunded)]).toEqual([['unknown'], ['ok']]);
  expect([shop.received('placeOrder').length, shop.received('refundOrder').length]).toEqual([1, 1]);
  expect(statuses(await buyAgain())).toEqual(['denied']);
  await client.settle(buyer.id, { callId: lost.calls[0].callId, status: 'failed' });
  expect((await buyAgain()).kind).toBe('confirmation');
  // The refund counts once: there is room for exactly another 100.
  expect((await errand.chat({ userId: 'ann' }).say('Refund A-0100, it is late')).kind).toBe('confirmation');
}, 120_000);
