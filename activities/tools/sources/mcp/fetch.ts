// The HTTP under an MCP connection: with credentials, exact numbers and the size limit, and following no redirect.
import { Agent, fetch, type RequestInit as UndiciInit } from 'undici';
import type { Credentials } from '../../credentials/credentials.js';
import { httpFailure, MAX_RESULT_BYTES, tooLarge, unsent } from '../../failure.js';
import { withCredentials } from '../../http/send.js';
import { linePacker, packResult, unpackArguments } from './digits.js';

/** No connection is kept, so a call is never lost to one that the server had just closed. */
const dispatcher = new Agent({ pipelining: 0, headersTimeout: 0, bodyTimeout: 0 });

export function fetchWith(credentials: () => Credentials, onTooLarge: () => void) {
  return async (address: string | URL, init: RequestInit = {}): Promise<Response> => {
    const request = { url: new URL(address), headers: Object.fromEntries(new Headers(init.headers)) };
    // Errand has no use for the server's own stream of notices, which would hold a socket for every session.
    if (init.method === 'GET' && !request.headers['last-event-id']) return new Response(null, { status: 405 });
    const { url, headers } = withCredentials(request, credentials());
    const body = typeof init.body === 'string' ? unpackArguments(init.body) : undefined;
    const response = await fetch(url, { ...(init as UndiciInit), headers, body, dispatcher, redirect: 'manual' }).catch(
      (error: Error) => {
        const cause = error.cause as NodeJS.ErrnoException | undefined;
        const neverConnected = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/.test(cause?.code ?? '');
        throw neverConnected ? unsent(cause) : error;
      },
    );
    const { status } = response;
    // The client would follow a redirect, and would not pass on a Retry-After.
    if ((status >= 300 && status < 400) || status === 429 || status === 503) {
      await response.body?.cancel();
      throw httpFailure(status, '', response.headers.get('retry-after') ?? '');
    }
    const limited = response.body?.pipeThrough(sizeLimit(onTooLarge));
    const isEvents = /event-stream/i.test(response.headers.get('content-type') ?? '');
    const packed =
      limited &&
      (isEvents ? packedEvents(limited, onTooLarge) : packResult(await new Response(limited).text(), onTooLarge));
    return new Response(packed, { status, headers: [...response.headers] });
  };
}

function packedEvents(events: ReadableStream<Uint8Array>, onTooLarge: () => void) {
  const pack = linePacker(onTooLarge);
  return events
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new TransformStream<string, string>({ transform: (chunk, next) => next.enqueue(pack(chunk)) }))
    .pipeThrough(new TextEncoderStream());
}

function sizeLimit(onTooLarge: () => void) {
  let size = 0;
  return new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size <= MAX_RESULT_BYTES) return controller.enqueue(chunk);
      onTooLarge();
      throw tooLarge();
    },
  });
}
