// Sends a tool's request with its credentials. A read follows redirects; a write never does.

import type { Tool } from '../../../protocol/tool.js';
import type { Credentials } from '../credentials/credentials.js';
import { Failure } from '../failure.js';
import { type HttpRequest, type HttpResponse, headerOf, withResponse } from './exchange.js';

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface SendOptions {
  effect: Tool['effect'];
  credentials: Credentials;
  signal: AbortSignal;
  /** Refuses a redirect to another origin. */
  staysHome?: boolean;
}

/** Gives `read` the last response. Only the origin that was first asked is sent credentials, or any header of the call. */
export async function exchange<Value>(
  first: HttpRequest,
  { effect, credentials, signal, staysHome }: SendOptions,
  read: (response: HttpResponse, url: URL) => Promise<Value>,
): Promise<Value> {
  let request = first;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const isHome = request.url.origin === first.url.origin;
    if (staysHome && !isHome)
      throw new Failure('refused', `The API redirected to ${request.url.origin}, another origin.`);
    const sent = isHome ? withCredentials(request, credentials) : withoutCredentials(request, credentials);
    const outcome = await withResponse(sent, { signal, alone: effect === 'write' }, async (response) => {
      const next = effect === 'read' ? redirectOf(request, response) : undefined;
      return next ? { next } : { value: await read(response, request.url) };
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
