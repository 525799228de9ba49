// Sends a tool's request with its credentials. A read follows redirects; a write never does.

import type { Tool, ToolResult } from '../../../protocol/tool.js';
import type { Credentials } from '../credentials/credentials.js';
import { Failure, httpFailure } from '../failure.js';
import { type HttpRequest, type HttpResponse, headerOf, withResponse } from './exchange.js';
import { readBody } from './response.js';

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface SendOptions {
  effect: Tool['effect'];
  credentials: Credentials;
  signal: AbortSignal;
}

export function send(request: HttpRequest, { effect, credentials, signal }: SendOptions): Promise<ToolResult> {
  return exchange(request, { effect, credentials, signal }, (response) => resultOf(response, effect));
}

/** Gives `read` the last response. Only the origin that was first asked is sent credentials, or any header of the call. */
export async function exchange<Value>(
  first: HttpRequest,
  { effect, credentials, signal }: SendOptions,
  read: (response: HttpResponse) => Promise<Value>,
): Promise<Value> {
  let request = first;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const isHome = request.url.origin === first.url.origin;
    const sent = isHome ? withCredentials(request, credentials) : withoutCredentials(request, credentials);
    const outcome = await withResponse(sent, { signal, alone: effect === 'write' }, async (response) => {
      const next = effect === 'read' ? redirectOf(request, response) : undefined;
      return next ? { next } : { value: await read(response) };
    });
    if (!outcome.next) return outcome.value;
    request = outcome.next;
  }
  throw new Failure('unavailable', `The API redirected more than ${MAX_REDIRECTS} times.`);
}

function redirectOf(request: HttpRequest, response: HttpResponse): HttpRequest | undefined {
  const location = headerOf(response, 'location');
  const url = location && REDIRECTS.includes(response.statusCode) ? URL.parse(location, request.url.href) : null;
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  const keepsMethod = response.statusCode >= 307 || request.method === 'HEAD';
  return keepsMethod ? { ...request, url } : { method: 'GET', url, headers: request.headers };
}

export function withCredentials<Request extends Pick<HttpRequest, 'url' | 'headers'>>(
  request: Request,
  { headers, query }: Credentials,
): Request {
  const url = withoutQuery(request.url, Object.keys(query));
  const added = new URLSearchParams(query).toString();
  if (added) url.search += (url.search && '&') + added;
  const cookie = [request.headers.cookie ?? [], headers.cookie ?? []].flat().join('; ');
  return { ...request, url, headers: { ...request.headers, ...headers, ...(cookie && { cookie }) } };
}

function withoutCredentials(request: HttpRequest, { query }: Credentials): HttpRequest {
  const headers = Object.entries(request.headers).filter(([name]) => /^(accept|content-type|user-agent)$/.test(name));
  return { ...request, url: withoutQuery(request.url, Object.keys(query)), headers: Object.fromEntries(headers) };
}

function withoutQuery(original: URL, names: string[]): URL {
  const url = new URL(original);
  // Changing `searchParams` encodes the whole query afresh, so it is left alone where it can be.
  for (const name of names) if (url.searchParams.has(name)) url.searchParams.delete(name);
  return url;
}

async function resultOf(response: HttpResponse, effect: Tool['effect']): Promise<ToolResult> {
  const { statusCode: httpStatus } = response;
  const isOk = httpStatus < 300;
  // The status tells what became of a write, or why a read failed, even if the body is then cut off or too large.
  const body = await readBody(response).catch((error: unknown) =>
    isOk && effect === 'read' ? Promise.reject(error) : '',
  );
  if (!isOk) throw httpFailure(httpStatus, body, headerOf(response, 'retry-after'));
  return {
    ok: true,
    body,
    httpStatus,
    reuseFor: /\bno-store\b/i.test(headerOf(response, 'cache-control')) ? 0 : undefined,
  };
}
