import { type Dispatcher, request } from 'undici';

/**
 * As much of `fetch` as the OpenAI SDK uses for JSON requests, without web streams, which cost more CPU than the rest
 * of a model call. `body` can only be iterated. No redirect is followed, so a key stays with its host.
 */
export async function leanFetch(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const { statusCode, headers, body } = await request(String(url), {
    method: init.method as Dispatcher.HttpMethod,
    headers: init.headers as Headers,
    body: init.body as string | undefined,
    signal: init.signal,
    // Callers bring their own deadlines.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  const response = {
    ok: statusCode < 300,
    status: statusCode,
    headers: new Map(Object.entries(headers)),
    body,
    text: () => body.text(),
    json: () => body.json(),
  };
  return response as unknown as Response;
}
