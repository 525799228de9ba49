// The HTTP under an MCP connection: with credentials and the size limit, and following no redirect.
import { Agent, fetch, type RequestInit as UndiciInit } from 'undici';
import type { CredentialSource } from '../credentials/credentials.js';
import { httpFailure, MAX_RESULT_BYTES, tooLarge, unsent } from '../failure.js';
import { withCredentials } from '../http/send.js';

/** No connection is kept, so a call is never lost to one that the server had just closed. */
const dispatcher = new Agent({ pipelining: 0, headersTimeout: 0, bodyTimeout: 0 });

export function fetchWith(credentials: CredentialSource, onTooLarge: () => void) {
  return async (address: string | URL, init: RequestInit = {}): Promise<Response> => {
    const request = { url: new URL(address), headers: Object.fromEntries(new Headers(init.headers)) };
    const { url, headers } = withCredentials(request, await credentials.get({}));
    const response = await fetch(url, { ...(init as UndiciInit), headers, dispatcher, redirect: 'manual' }).catch(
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
    // A GET is the server's stream of notices, which may rightly go on for ever.
    const body = init.method === 'POST' ? response.body?.pipeThrough(sizeLimit(onTooLarge)) : response.body;
    return new Response(body, { status, headers: [...response.headers] });
  };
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
