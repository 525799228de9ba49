import { once } from 'node:events';
import { createServer } from 'node:http2';
import { describe, expect, it, onTestFinished } from 'vitest';
import { describeSearchAttributes, registerCommand } from '../../cli/temporal/search-attributes.js';
import { createWorkflows, openTemporal } from '../../client/workflows.js';
import { eventually, testTemporal } from '../support/index.js';

const settingsOf = async (more = {}) => ({
  address: (await testTemporal()).address,
  namespace: 'default',
  taskQueue: 'nobody',
  ...more,
});

async function workflowsWith(more = {}) {
  const workflows = createWorkflows(await settingsOf(more));
  onTestFinished(workflows.close);
  return workflows;
}

const message = (text = 'Hello') => ({ name: 'message', payload: { text } });

/** The development server checks no key, so this stands in for one that refuses with a gRPC status. */
async function refusing(code, details) {
  const server = createServer().on('stream', (stream) => {
    const headers = { 'content-type': 'application/grpc', 'grpc-status': code, 'grpc-message': details };
    stream.on('error', () => {}).respond(headers, { endStream: true });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return workflowsWith({ address: `127.0.0.1:${server.address().port}` });
}

describe('a refusal by Temporal', () => {
  it('names a wrong namespace, which is not taken for a missing conversation', async () => {
    const workflows = await workflowsWith({ namespace: 'shpo' });
    const attempts = [
      workflows.ping,
      () => workflows.signalWithStart('c', message()),
      () => workflows.signal('c', message()),
      () => workflows.isRunning('c'),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toThrow(/no namespace "shpo".*TEMPORAL_NAMESPACE/);
  });

  it.each([3e6, 5e6])('says that a request of %i bytes is too large', async (size) => {
    const sending = (await workflowsWith()).signalWithStart('too-large', message('x'.repeat(size)));
    await expect(sending).rejects.toMatchObject({ name: 'RefusedError', code: 'too_large' });
  });

  it('names a failed TLS handshake', async () => {
    await expect((await workflowsWith({ tls: true })).ping()).rejects.toThrow(/TLS handshake.*TEMPORAL_TLS/s);
  });

  it.each([
    [16, 'Jwt is expired', /does not accept the credentials \(Jwt is expired\).*TEMPORAL_API_KEY/],
    [7, 'Request unauthorized.', /denies permission in namespace "default"/],
    [8, 'namespace rate limit exceeded', /over a rate limit.*namespace rate limit exceeded/],
    [9, 'Namespace is not active', /failed \(Namespace is not active\)/],
  ])('names status %i', async (code, details, expected) => {
    await expect((await refusing(code, details)).signalWithStart('c', message())).rejects.toThrow(expected);
  });
});

describe('search attributes', () => {
  it('are found, or their absence is told with the command that registers them', async () => {
    const settings = await settingsOf();
    expect(await describeSearchAttributes(settings)).toMatch(/registered$/);
    const temporal = await openTemporal(settings);
    onTestFinished(() => temporal.connection.close());
    const bare = { namespace: 'bare', workflowExecutionRetentionPeriod: { seconds: 86_400 } };
    await temporal.workflowService.registerNamespace(bare);
    await eventually(() => temporal.workflowService.countWorkflowExecutions({ namespace: 'bare' }));
    expect(await describeSearchAttributes({ ...settings, namespace: 'bare' })).toMatch(
      /missing.*\ntemporal operator search-attribute create --namespace bare --name ErrandPhase --type Keyword /,
    );
  });

  it.each(['shop.a1b2c.tmprl.cloud:7233', 'us-east-1.aws.api.temporal.io:7233'])('need tcld at %s', (address) => {
    expect(registerCommand({ address, namespace: 'shop.a1b2c' })).toBe(
      'tcld namespace search-attributes add --namespace shop.a1b2c --search-attribute ErrandPhase=Keyword --search-attribute ErrandNeedsAttention=Bool',
    );
  });
});
