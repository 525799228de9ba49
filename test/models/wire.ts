// A provider that answers with exact bytes, for what the scripted model cannot say.
import { onTestFinished } from 'vitest';
import { complete } from '../../activities/models/complete.js';
import { endpointSchema } from '../../protocol/config/model.js';
import { serve } from '../support/http.js';

export const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
export const delta = (fields, finish_reason?) => ({ choices: [{ delta: fields, finish_reason }] });
export const HELLO = sse(delta({ content: 'Hello' }, 'stop'));

/** `answer` gives the stream's text, or writes the response itself. */
export async function provider(answer, settings = {}) {
  const received = [];
  const usages = [];
  const server = await serve((request, response, text) => {
    const body = JSON.parse(text);
    received.push({ ...body, path: request.url, headers: request.headers });
    const stream = answer(response, body);
    if (typeof stream === 'string') response.end(stream);
  });
  onTestFinished(server.stop);
  const endpoint = endpointSchema.parse({ name: 'wired', baseUrl: `${server.url}/v1`, ...settings });
  const ask = (request = {}, signal = new AbortController().signal) =>
    complete(
      endpoint,
      { system: 'Be brief.', entries: [{ role: 'user', text: 'Hi' }], tools: [], ...request },
      { signal, meter: (usage) => usages.push(usage) },
    );
  return { endpoint, received, usages, ask };
}
