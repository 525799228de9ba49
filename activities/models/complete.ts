// The one way to a model, whichever API it speaks.

import { isDeepStrictEqual } from 'node:util';
import type { Endpoint } from '../../protocol/config/model.js';
import type { Usage } from '../../protocol/reply.js';
import { recordSpan, type TurnIds } from '../../support/traces.js';
import { chatBody } from './chat-body.js';
import { chatReader } from './chat-reader.js';
import { isOpenAi } from './client.js';
import type { Api, Completion, ModelRequest, Output } from './exchange.js';
import { costOf } from './price.js';
import { knownQuirks, NEWER_GPT, type Quirk, quirkIn } from './quirks.js';
import { awaitSlot } from './rate-limit.js';
import { responsesBody } from './responses-body.js';
import { responsesReader } from './responses-reader.js';
import { chatSpan } from './span.js';
import { stream } from './stream.js';
import { requestTokens, sumOf, tokensOf } from './tokens.js';

const APIS = {
  chat: { path: '/chat/completions', body: chatBody, reader: chatReader },
  responses: { path: '/responses', body: responsesBody, reader: responsesReader },
} satisfies Record<string, Api>;

export interface Listener {
  signal: AbortSignal;
  /** Hears of every request sent, whether or not it succeeded. */
  meter?(usage: Usage): void;
  output?: Output;
  /** The turn in whose trace the requests belong. */
  turn?: TurnIds;
}

const quirksOf = new WeakMap<Endpoint, ReadonlySet<Quirk>>();

/** Gives a finished completion. Throws a `ModelFailure`, or the signal's reason once it aborts. */
export async function complete(endpoint: Endpoint, request: ModelRequest, listener: Listener): Promise<Completion> {
  const { signal, meter, output, turn } = listener;
  const api = APIS[endpoint.api ?? (isOpenAi(endpoint) && NEWER_GPT.test(endpoint.name) ? 'responses' : 'chat')];
  let quirks = quirksOf.get(endpoint) ?? knownQuirks(endpoint);
  for (;;) {
    await awaitSlot(endpoint, signal);
    signal.throwIfAborted();
    const body = api.body(endpoint, request, quirks);
    const startedAt = Date.now();
    const { completion, failure } = await stream({ endpoint, api, body, signal, output });
    const usage = usageOf(endpoint, request, completion);
    meter?.(usage);
    const error = signal.aborted ? 'cancelled' : failure?.kind;
    if (turn) recordSpan(turn, () => chatSpan(endpoint, { startedAt, usage, error, finish: completion.finish }));
    signal.throwIfAborted();
    if (!failure) {
      // Kept only now that they have proved right.
      quirksOf.set(endpoint, quirks);
      return completion;
    }
    // llama.cpp reports what its chat template refuses as a 500.
    const mayBeQuirk = (failure.kind === 'invalid' || failure.kind === 'transient') && !completion.text;
    const quirk = mayBeQuirk && quirkIn(failure.complaint, quirks);
    if (!quirk) throw failure;
    quirks = new Set(quirks).add(quirk);
    if (isDeepStrictEqual(api.body(endpoint, request, quirks), body)) throw failure;
  }
}

/** A stream that was cut, or a server that keeps no count, is estimated. A request that gave nothing is free. */
function usageOf(endpoint: Endpoint, request: ModelRequest, { text, reasoning, calls, tokens }: Completion): Usage {
  if (!tokens) {
    const output = tokensOf(text + reasoning) + sumOf(calls, (call) => tokensOf(call.name + call.arguments));
    tokens = { input: output > 0 ? requestTokens(request) : 0, output };
  }
  return { modelCalls: 1, inputTokens: tokens.input, outputTokens: tokens.output, costUsd: costOf(endpoint, tokens) };
}
