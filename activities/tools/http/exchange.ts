// One HTTP request and its response. Nothing here follows a redirect or sends anything twice.
import { Agent, Client, type Dispatcher } from 'undici';
import { unsent } from '../failure.js';

export interface HttpRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

export type HttpResponse = Dispatcher.ResponseData;

/** The caller's signal is the only time limit. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };
const pool = new Agent(NO_TIMEOUTS);

/**
 * With `alone`, the request has a new connection to itself. A kept one may have been closed by the server a moment
 * ago, and that failure looks just like a request that was received and never answered. On a new one, whatever fails
 * before the connection is made has surely sent nothing.
 */
export async function withResponse<Value>(
  { url, ...request }: HttpRequest,
  { signal, alone }: { signal: AbortSignal; alone: boolean },
  read: (response: HttpResponse) => Promise<Value>,
): Promise<Value> {
  let isConnected = !alone;
  const client = alone ? new Client(url.origin, NO_TIMEOUTS) : undefined;
  client?.once('connect', () => {
    isConnected = true;
  });
  // undici heeds a signal only once it has connected.
  const hangUp = () => void client?.destroy(signal.reason);
  signal.addEventListener('abort', hangUp);
  let response: HttpResponse | undefined;
  try {
    response = await (client ?? pool).request({
      ...request,
      origin: url.origin,
      path: url.pathname + url.search,
      signal,
    });
    return await read(response);
  } catch (error) {
    throw isConnected ? error : unsent(error);
  } finally {
    signal.removeEventListener('abort', hangUp);
    response?.body.on('error', () => {}).destroy();
    hangUp();
  }
}

export const headerOf = ({ headers }: HttpResponse, name: string) => String(headers[name] ?? '');
