import type { Endpoint } from '../../protocol/config/model.js';
import { assembler } from './assembler.js';
import { clientFor } from './client.js';
import type { Api, Output } from './exchange.js';
import { asFailure, ModelFailure } from './failure.js';

/** How long a server may take, once the answer has ended, to send the token counts and close. */
const CLOSING_MS = 2000;
/** Twice what the largest output limits, of 128,000 tokens, let through. */
const MAX_CHARACTERS = 1_000_000;
const RUNAWAY = 'Set maxOutputTokens, or raise responseTimeout if the model is only slow.';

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
  const stop = () => stopper.abort(new ModelFailure('transient', 'the model fell silent'));
  // A model that is stuck in a loop would do the same on another attempt.
  const stopRunaway = () =>
    stopper.abort(new ModelFailure('rejected', 'the response did not end', { advice: RUNAWAY }));
  const deadline = setTimeout(stopRunaway, endpoint.responseTimeout);
  let timer = setTimeout(stop, endpoint.startTimeout);
  let [size, isClosing] = [0, false];
  // Only output shows life: a proxy's comments and empty deltas go on when the model behind it has died.
  const onProgress = (characters: number) => {
    size += characters;
    if (size > MAX_CHARACTERS) stopRunaway();
    if (isClosing || (characters === 0 && !completion.finish)) return;
    isClosing = Boolean(completion.finish);
    const hasBegun = completion.text || completion.reasoning || completion.calls.length > 0;
    const patience = hasBegun ? endpoint.idleTimeout : endpoint.startTimeout;
    clearTimeout(timer);
    timer = setTimeout(stop, isClosing ? CLOSING_MS : patience);
  };
  const { completion, feed, end } = assembler(api.reader, { output, onProgress });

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
      failure = asFailure(stopper.signal.reason ?? error);
    }
  } finally {
    clearTimeout(timer);
    clearTimeout(deadline);
    signal.removeEventListener('abort', stop);
  }
  return { completion, failure };
}
