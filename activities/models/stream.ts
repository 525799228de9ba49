import type { Endpoint } from '../../protocol/config/model.js';
import { assembler } from './assembler.js';
import { clientFor } from './client.js';
import type { Api, Output } from './exchange.js';
import { asFailure, ModelFailure } from './failure.js';

/** How long a server may take, once the answer has ended, to send the token counts and close. */
const CLOSING_MS = 2000;

interface Streaming {
  endpoint: Endpoint;
  api: Api;
  body: object;
  signal: AbortSignal;
  output?: Output;
}

/** Sends one request. On a `failure`, the completion holds what came before it. */
export async function stream({ endpoint, api, body, signal, output }: Streaming) {
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  let timer = setTimeout(stop, endpoint.startTimeout);
  // Only events show life: a proxy's keep-alive comments go on when the model behind it has died.
  const onEvent = () => {
    const hasBegun = completion.text || completion.reasoning || completion.calls.length > 0;
    const patience = hasBegun ? endpoint.idleTimeout : endpoint.startTimeout;
    clearTimeout(timer);
    timer = setTimeout(stop, completion.finish ? CLOSING_MS : patience);
  };
  const { completion, feed, end } = assembler(api.reader, { output, onEvent });

  let failure: ModelFailure | undefined;
  signal.addEventListener('abort', stop);
  try {
    const options = { body: { ...body, ...endpoint.body, stream: true }, signal: stopper.signal };
    const response = await clientFor(endpoint).post(api.path, options).asResponse();
    for await (const bytes of response.body ?? []) feed(bytes);
    end();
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
