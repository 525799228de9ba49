import { createParser } from 'eventsource-parser';
import type { Endpoint } from '../../protocol/config/model.js';
import { clientFor } from './client.js';
import type { Api, Completion, Output } from './exchange.js';
import { asFailure, ModelFailure } from './failure.js';

interface Streaming {
  endpoint: Endpoint;
  api: Api;
  body: object;
  signal: AbortSignal;
  output?: Output;
}

/** Sends one request. On a `failure`, the completion holds what came before it. */
export async function stream({ endpoint, api, body, signal, output }: Streaming) {
  const { completion, onEvent } = assembler(api, output);
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  let timer = setTimeout(stop, endpoint.startTimeout);
  let begun = false;
  // Only events show life: a proxy's keep-alive comments go on when the model behind it has died.
  const parser = createParser({
    onEvent({ data }) {
      onEvent(data);
      if (!begun && (completion.text || completion.reasoning || completion.calls.length > 0)) {
        begun = true;
        clearTimeout(timer);
        timer = setTimeout(stop, endpoint.idleTimeout);
      }
      timer.refresh();
    },
  });

  let failure: ModelFailure | undefined;
  signal.addEventListener('abort', stop);
  try {
    const options = { body: { ...body, ...endpoint.body, stream: true }, signal: stopper.signal };
    const response = await clientFor(endpoint).post(api.path, options).asResponse();
    const decoder = new TextDecoder();
    for await (const bytes of response.body ?? []) parser.feed(decoder.decode(bytes, { stream: true }));
    parser.feed('\n\n');
    if (!completion.finish) failure = new ModelFailure('transient', 'the stream ended early');
  } catch (error) {
    // A connection that is lost after the answer ended has cost nothing but the token counts.
    if (error instanceof ModelFailure || !completion.finish) {
      failure = stopper.signal.aborted ? new ModelFailure('transient', 'the model fell silent') : asFailure(error);
    }
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
  return { completion, failure };
}

function assembler(api: Api, output?: Output) {
  const completion: Completion = { text: '', reasoning: '', calls: [] };
  const collect = (field: keyof Output) => (delta: string) => {
    completion[field] += delta;
    if (delta) output?.[field](delta);
  };
  const read = api.reader(completion, { text: collect('text'), reasoning: collect('reasoning') });
  const onEvent = (data: string) => {
    if (data && !data.startsWith('[DONE]')) read(JSON.parse(data));
  };
  return { completion, onEvent };
}
