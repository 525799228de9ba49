// Traces and metrics, from the built program.
import { expect, it, onTestFinished } from 'vitest';
import { requester } from '../support/chat.js';
import { calls, eventually, fails, respond, says, serve, setting, stageApart } from '../support/index.js';

const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

it('exports a turn as one trace, across workers and without its text', async () => {
  const bodies = [];
  const collector = await serve((request, response, body) => {
    if (request.url === '/v1/traces') bodies.push(body);
    respond(response, 200, {});
  });
  const errand = await stageApart({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url } });
  onTestFinished(() => errand.stop().then(collector.stop));
  errand.model.next(calls('getOrder', { orderId: 'A-1001' }), fails(503, 'busy', { 'retry-after': '3' }));
  errand.model.next(says('It is packed.'));

  const chat = errand.chat();
  const replying = chat.say('Where is A-1001?');
  await eventually(() => errand.model.requests.length === 2);
  await errand.worker.kill('SIGTERM');
  const second = await errand.startWorker();
  await replying;
  await chat.say('Thank you');
  await second.kill('SIGTERM');

  const spans = bodies
    .flatMap((body) => JSON.parse(body).resourceSpans)
    .flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans));
  const [root, nextRoot] = spans.filter(({ name }) => name === 'invoke_agent errand');
  const steps = spans.filter((span) => span.traceId === root.traceId && span !== root);
  expect(nextRoot.traceId).not.toBe(root.traceId);
  expect(steps.map((span) => [span.name, span.parentSpanId, attributesOf(span)['error.type']])).toEqual([
    ['chat scripted', root.spanId, undefined],
    ['execute_tool getOrder', root.spanId, undefined],
    ['chat scripted', root.spanId, 'transient'],
    ['chat scripted', root.spanId, undefined],
  ]);
  expect(attributesOf(steps[0])).toMatchObject({
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'openai',
    'gen_ai.request.model': 'scripted',
    'gen_ai.conversation.id': chat.id,
    'gen_ai.usage.input_tokens': expect.any(Number),
  });
  expect(bodies.join()).not.toMatch(/A-1001|packed|Thank/);
}, 120_000);

it("shows the worker's metrics at the /metrics of dev", async () => {
  const { start, model, stop } = await setting();
  onTestFinished(stop);
  model.next(calls('getOrder', { orderId: 'A-1001' }));
  const [, url] = await start(['dev', '--port', '0']).printed(/Chat and API +(\S+)/);
  const request = requester(url);
  await request('/v1/conversations/counted/messages', { text: 'Where is A-1001?' });

  const metrics = async () => (await request('/metrics')).text();
  await eventually(async () => (await metrics()).includes('errand_turns_total{kind="answer"} 1'));
  expect((await metrics()).split('\n')).toEqual(
    expect.arrayContaining([
      'errand_calls_total{tool="getOrder",status="ok",cached="false"} 1',
      'errand_model_calls_total 2',
    ]),
  );
}, 120_000);
