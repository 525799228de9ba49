// A shop's API that records what reaches it, and misbehaves on request.
import type { IncomingHttpHeaders } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { respond, serve } from './http.js';
import { type OperationName, routes, type ShopArgs, shopDocument } from './shop-operations.js';

export interface ShopRequest {
  /** Absent for a route that the shop does not have. */
  operation?: OperationName;
  url: string;
  headers: IncomingHttpHeaders;
  /** Path, query and body together. The first two are strings. */
  args: ShopArgs;
}

/** How one request is answered. Whatever is left out is as usual. */
export interface Behaviour {
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
  /** Awaited once the request is recorded: milliseconds, or a promise that the test resolves. */
  wait?: number | Promise<unknown>;
  /** Closes the connection without an answer. */
  hangUp?: boolean;
}

/** `attempt` counts the operation's requests, from 1. */
type Conduct = Behaviour | ((request: ShopRequest, attempt: number) => Behaviour | undefined);

/** `record: false` keeps no requests, for long runs. */
export async function startShop({ record = true } = {}) {
  const requests: ShopRequest[] = [];
  const conduct = new Map<OperationName, Conduct>();
  const attempts = new Map<OperationName, number>();

  const server = await serve(async ({ method, url = '/', headers }, response, body) => {
    const { pathname, searchParams } = new URL(url, 'http://shop');
    const route = routes.find((route) => route.method === method && route.pattern.test(pathname));
    const args: ShopArgs = { ...Object.fromEntries(searchParams), ...(body && JSON.parse(body)) };
    for (const [name, value] of Object.entries(route?.pattern.exec(pathname)?.groups ?? {})) {
      args[name] = decodeURIComponent(value);
    }
    const request = { operation: route?.name, url, headers, args };
    if (record) requests.push(request);
    if (!route) return respond(response, 404, { message: 'No such route' });

    const attempt = (attempts.get(route.name) ?? 0) + 1;
    attempts.set(route.name, attempt);
    const chosen = conduct.get(route.name);
    const behaviour = (typeof chosen === 'function' ? chosen(request, attempt) : chosen) ?? {};
    const { status = 200, wait } = behaviour;
    await (typeof wait === 'number' ? sleep(wait, undefined, { ref: false }) : wait);
    if (behaviour.hangUp) return response.destroy();
    const usual = status < 400 ? route.result(args) : { message: `Status ${status}` };
    respond(response, status, behaviour.body ?? usual, behaviour.headers);
  });

  return {
    ...server,
    document: shopDocument(server.url),
    requests,
    received: (operation: OperationName) => requests.filter((request) => request.operation === operation),
    on: (operation: OperationName, how: Conduct) => void conduct.set(operation, how),
    reset() {
      requests.length = 0;
      conduct.clear();
      attempts.clear();
    },
  };
}

export type Shop = Awaited<ReturnType<typeof startShop>>;
