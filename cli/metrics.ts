import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, UsageError } from '../support/errors.js';
import { registry } from '../support/metrics.js';

/** Serves this process's metrics for Prometheus. */
export async function startMetrics(port: number, host: string) {
  const server = createServer(async (request, response) => {
    if (request.url?.split('?')[0] !== '/metrics') return response.writeHead(404).end();
    try {
      const text = await registry.metrics();
      response.writeHead(200, { 'content-type': registry.contentType }).end(text);
    } catch {
      response.writeHead(500).end();
    }
  });
  await once(server.listen(port, host), 'listening').catch((cause: unknown) => {
    throw new UsageError(`Cannot serve metrics (${messageOf(cause)}). Give another --metrics-port.`, { cause });
  });
  return { url: `http://${host}:${(server.address() as AddressInfo).port}/metrics`, stop: () => server.close() };
}
