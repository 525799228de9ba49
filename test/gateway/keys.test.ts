import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { openTemporal } from '../../client/workflows.js';
import { startGateway } from '../../gateway/index.js';
import { workflowIdOf } from '../../protocol/names.js';
import { requester } from '../support/chat.js';
import { calls, eventually, type Stage, stage } from '../support/index.js';
import { bearer } from './support.js';

const env = {
  ERRAND_API_KEY: 'api-key-1',
  ERRAND_OPERATOR_KEY: 'operator-key-2',
  ERRAND_ENCRYPTION_KEY: randomBytes(32).toString('base64'),
};
const [caller, operator] = [bearer(env.ERRAND_API_KEY), bearer(env.ERRAND_OPERATOR_KEY)];
const UI = 'https://temporal.example';

let errand: Stage;
let keyless: Awaited<ReturnType<typeof openTemporal>>;
beforeAll(async () => {
  const config = { overrides: { refundOrder: { confirm: 'approver' } }, gateway: { codecOrigins: [`${UI}/`] } };
  errand = await stage({ env, config });
  keyless = await openTemporal({ ...errand.temporal, dataConverter: undefined });
  errand.owned({ stop: () => keyless.connection.close() });
});
afterAll(() => errand.stop());

const status = async (...args: Parameters<Stage['request']>) => (await errand.request(...args)).status;

describe('with keys', () => {
  it('only /orchestrate can be opened by a setting', async () => {
    const { gateway } = errand.config;
    const config = { ...errand.config, gateway: { ...gateway, orchestrate: { ...gateway.orchestrate, open: true } } };
    const { url, stop } = await startGateway({ client: errand.client, config, port: 0, env });
    onTestFinished(stop);
    const responses = await Promise.all(['/orchestrate', '/v1/chat'].map((path) => requester(url)(path, {})));
    expect(responses.map(({ status }) => status)).toEqual([422, 401]);
  });

  it("an approver's decision, a settlement and a trace need the operator's", async () => {
    errand.model.when('Refund', calls('refundOrder', { orderId: 'A-1001' }));
    const chat = errand.chat({ userId: 'ann' });
    const path = `/v1/conversations/${chat.id}`;
    const { pending, messageId } = await chat.say('Refund A-1001');
    const { callId } = pending[0];
    const decision = { callId, decision: 'approve', by: 'support' };
    const part = { type: 'tool-refundOrder', state: 'approval-responded', approval: { id: callId, approved: true } };
    const viaChat = { id: chat.id, userId: 'support', messages: [{ role: 'assistant', parts: [part] }] };

    expect(await status(`${path}/decisions`, decision, caller)).toBe(403);
    expect(await status('/v1/chat', viaChat, caller)).toBe(403);
    expect(await status(`${path}/settlements`, { callId, status: 'ok' }, caller)).toBe(403);
    expect(await status(`${path}/messages/${messageId}/trace`, undefined, caller)).toBe(403);
    expect(errand.shop.requests).toEqual([]);
    expect(await status(`${path}/decisions`, decision, operator)).toBe(200);
    expect(errand.shop.received('refundOrder')).toHaveLength(1);
  });
});

describe('with encryption', () => {
  it('history holds no text, and the codec reads it for the operator alone', async () => {
    errand.model.when('Where', calls('getOrder', { orderId: 'A-7777' }));
    const chat = errand.chat();
    await chat.say('Where is A-7777?');
    await chat.say('Thanks');
    const history = await keyless.getHandle(workflowIdOf(chat.id)).fetchHistory();
    expect(Buffer.from(history.constructor.encode(history).finish()).includes('A-7777')).toBe(false);

    const signalled = history.events.find((event) => event.workflowExecutionSignaledEventAttributes);
    const sealed = signalled.workflowExecutionSignaledEventAttributes.input.toJSON();
    expect(await status('/codec/decode', sealed, caller)).toBe(401);
    expect(await status('/codec/decode', {}, operator)).toBe(200);
    const login = { authorization: `Basic ${btoa(`anyone:${env.ERRAND_OPERATOR_KEY}`)}` };
    for (const headers of [operator, login]) {
      const { payloads } = await (await errand.request('/codec/decode', sealed, headers)).json();
      expect(JSON.parse(atob(payloads[0].data)).text).toBe('Where is A-7777?');
    }
  });

  it('a sender with no key is still heard', async () => {
    const chat = errand.chat();
    await keyless.signalWithStart('conversation', {
      workflowId: workflowIdOf(chat.id),
      taskQueue: errand.temporal.taskQueue,
      signal: 'message',
      signalArgs: [{ id: 'bare', text: 'Hello' }],
    });
    expect((await eventually(async () => (await chat.state()).lastReply)).messageId).toBe('bare');
  });

  it("only Temporal's UI may call the codec from a browser", async () => {
    const allowed = async (origin: string) => {
      const { headers } = await fetch(`${errand.url}/codec/decode`, { method: 'OPTIONS', headers: { origin } });
      return headers.get('access-control-allow-origin');
    };
    expect([await allowed(UI), await allowed('https://other.example')]).toEqual([UI, null]);
  });
});
