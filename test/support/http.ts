import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export { freePort } from '../../cli/ports.js';

export type Handler = (request: IncomingMessage, response: ServerResponse, body: string) => unknown;

/** Serves `handle` on loopback. A handler that throws answers 500 with the error. */
export async function serve(handle: Handler, port = 0) {
  const server = createServer(async (request, response) => {
    try {
      await handle(request, response, await text(request));
    } catch (error) {
      if (response.headersSent) response.destroy();
      else respond(response, 500, { error: { message: String(error) } });
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** A string is sent as it is, so that a test can send exact JSON; anything else is made into JSON. */
export function respond(response: ServerResponse, status: number, body: unknown = {}, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

/** The first truthy value of `probe`. A throw counts as "not yet", and is reported if time runs out. */
export async function eventually<Value>(probe: () => Value | Promise<Value>, timeoutMs = 40_000) {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  do {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(50);
  } while (Date.now() < deadline);
  throw new Error(`Never came true: ${probe}`, { cause });
}
