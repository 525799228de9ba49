// examples/support, which has no model, as its README shows it.
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { requester } from '../support/chat.js';
import { eventually, freePort, launch, ROOT, respond, serve, setting } from '../support/index.js';

const example = (file) => join(ROOT, 'examples/support', file);

it('holds a customer to its rules with no model, and names each rule that refuses', async () => {
  const spans = [];
  const collector = await serve((_request, response, body) => respond(response, 200, { taken: spans.push(body) }));
  const { dir, env, start, run, owned, stop } = await setting({
    env: { SHOP_PORT: String(await freePort()), OTEL_EXPORTER_OTLP_ENDPOINT: collector.url },
  });
  onTestFinished(() => stop().then(collector.stop));
  const api = launch([], { cwd: dir, env, script: example('api.js') });
  owned({ stop: api.kill });
  await api.printed(/http:/);
  const dev = start(['dev', '--port', '0', '--config', example('errand.yaml')]);
  const [, url] = await dev.printed(/Chat and API +(\S+)/);
  const say = async (text) => (await requester(url)('/v1/conversations/tea/messages', { text })).json();

  expect((await say('Refund order T-101, it is damaged')).text).toContain('Please sign in');
  expect((await say('Sign in with ada@example.com, postcode 10115')).text).toContain('Hello, Ada.');
  expect((await say('List my orders')).text).toContain('T-104: oolong, packing');
  expect((await say('Refund order T-201, it is late')).text).toContain('That order is not yours.');
  expect((await say('Refund order T-104, it is late')).text).toContain('Only a delivered order');
  expect((await say('Cancel order T-101')).text).toContain('Only an order that has not been sent');
  expect((await say('Refund order T-102, it is damaged')).text).toContain('Refund €140 for order T-102?');
  const [{ callId, waitingFor }] = (await say('yes')).pending;
  expect(waitingFor).toBe('approver');
  expect((await run('approve', callId)).stdout).toContain('€140 is on its way');
  expect((await say('Refund order T-101')).missing).toEqual(['reason']);
  expect((await say('damaged')).text).toContain('Refund €18 for order T-101?');
  expect((await say('yes')).text).toContain('€18 is on its way');
  expect((await say('Refund order T-103, it is late')).text).toContain("over this month's refunds");
  expect((await say('Sign in with ben@example.com, postcode 20095')).text).not.toContain('Ben');

  expect((await run('show', 'tea')).stdout).toContain('policy[1].require[1]');
  const metrics = await (await requester(url)('/metrics')).text();
  expect(metrics).toContain('errand_refusals_total{tool="refundOrder",rule="policy[3].limit"} 1');
  await eventually(() => /refuse_tool signIn.*overrides\.signIn\.sets/.test(spans.join()));

  const { stdout } = await run('tools', '--config', example('errand.yaml'));
  expect(stdout).toMatch(/Rules on refundOrder\n.*policy\[3\]\.approver +facts\.order\.total > 100/s);
  const unitTests = await launch([], { cwd: dir, script: example('policy.test.js') }).ended;
  expect(unitTests).toMatchObject({ code: 0, stdout: expect.stringContaining('pass 4') });
}, 120_000);
