import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { connect } from '../../client/index.js';
import { openStore } from '../../store/open.js';
import { bareSender } from '../lifetime/support.js';
import { type Stage, stage } from '../support/index.js';

const refused = { name: 'RefusedError', code: 'other_deployment' };
let first: Stage;
let second: Stage;

beforeAll(async () => {
  const env = () => ({ ERRAND_ENCRYPTION_KEY: randomBytes(32).toString('base64') });
  [first, second] = await Promise.all([stage({ env: env() }), stage({ env: env() })]);
});
afterAll(() => Promise.all([first.stop(), second.stop()]));

describe('a conversation of another deployment in the namespace', () => {
  it('takes no signal, and goes on', async () => {
    const chat = first.chat();
    await chat.say('Hello');
    const { client } = second;
    await expect(client.send(chat.id, 'My sick note')).rejects.toMatchObject(refused);
    await expect(client.post(chat.id, 'My sick note')).rejects.toMatchObject(refused);
    await expect(client.cancel(chat.id)).rejects.toMatchObject(refused);
    await expect(client.notify(chat.id, { text: 'Paid' })).rejects.toMatchObject(refused);
    expect((await second.request(`/v1/conversations/${chat.id}/messages`, { text: 'Hello' })).status).toBe(409);

    const { events } = await (await bareSender(first)).workflow(chat.id).fetchHistory();
    expect(events.filter((event) => event.workflowExecutionSignaledEventAttributes)).toHaveLength(1);
    expect((await chat.say('Hello again')).kind).toBe('answer');
  });

  it('is told by its store if the task queue is the same', async () => {
    const store = await openStore({ dataDir: `${first.dir}/other` });
    const client = await connect({ store, temporal: first.temporal });
    first.owned({ stop: () => client.close().then(store.close) });
    const chat = first.chat();
    await chat.say('Hello');
    await expect(client.send(chat.id, 'My sick note')).rejects.toMatchObject(refused);
  });

  it('is noticed by a client that has used the id before', async () => {
    const chat = first.chat();
    await chat.say('Hello');
    await (await bareSender(first)).workflow(chat.id).terminate();
    await second.client.send(chat.id, 'Hello');
    await expect(chat.say('Hello again')).rejects.toMatchObject(refused);
  });
});

it('sends one request to Temporal for each turn after the first', async () => {
  const { Connection } = await import('@temporalio/client');
  const lazy = vi.spyOn(Connection, 'lazy');
  const client = await connect({ store: first.store, temporal: first.temporal });
  first.owned({ stop: () => client.close() });
  const { id } = first.chat();
  await client.send(id, 'One');
  const described = vi.spyOn(lazy.mock.results[0].value.workflowService, 'describeWorkflowExecution');
  await client.send(id, 'Two');
  expect(described).not.toHaveBeenCalled();
});
