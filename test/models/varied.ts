// A conversation with everything that can disturb a prompt.
import { calls, eventually, type Stage, says } from '../support/index.js';

/** A greeting, a question, a button, a notice, a dropped task, a person, steering and a limit. */
export async function holdVariedConversation({ model, client, chat: newChat }: Stage) {
  const chat = newChat({ userId: 'mari' });
  model.when('bells', calls('placeOrder', { product: 'bell' }, { text: 'How many?' }));
  model.when('wheels', calls('placeOrder', { quantity: 2 }), says('Ordered.'));
  model.when('lamps', calls('placeOrder', { product: 'lamp', quantity: 3 }, { text: 'Three lamps.' }));
  model.when('changed my mind', calls('drop_task'), says('Dropped.'));
  model.script(({ text, round }) =>
    text === 'Look for ever' ? calls('getOrder', { orderId: 'A-1001' }, { text: `Try ${round}` }) : undefined,
  );

  await chat.say('Hello, it is about A-1001', { history: [{ role: 'assistant', text: 'Welcome.' }] });
  await chat.say('Buy some bells');
  await chat.approve(await chat.say('As many as my bicycle has wheels'));
  await client.notify(chat.id, { text: 'Your bicycle is ready.' });
  await chat.say('Buy 3 lamps');
  await chat.say('I have changed my mind about those');
  await client.handover(chat.id, { to: 'human' });
  await chat.say('Anyone?');
  await client.handover(chat.id, { to: 'assistant' });
  await chat.say('Look for ever');

  model.when('hours', calls('getOpeningHours', {}, { wait: 300 }));
  const before = model.requests.length;
  const asked = chat.say('Your hours?');
  await eventually(() => model.requests.length > before);
  const steering = chat.say('Only on Sundays', { steer: true });
  await Promise.all([asked, steering]);
  await chat.say('Tell me a joke');
  return chat;
}
