// The one way to a model, whichever API it speaks.

import { isDeepStrictEqual } from 'node:util';
import type { Endpoint } from '../../protocol/config/model.js';
import type { Usage } from '../../protocol/reply.js';
import { recordSpan, type TurnIds } from '../../support/traces.js';
import { chatBody } from './chat-body.js';
import { chatReader } from './chat-reader.js';
import type { Api, Completion, ModelRequest, Output } from './exchange.js';
import { costOf } from './price.js';
import { knownQuirks, type Quirk, quirkIn } from './quirks.js';
import { awaitSlot } from './rate-limit.js';
import { responsesBody } from './responses-body.js';
import { responsesReader } from './responses-reader.js';
import { chatSpan } from './span.js';
import { stream } from './stream.js';
import { requestTokens, sumOf, tokensOf } from './tokens.js';
import { onWire } from './wire-tools.js';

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
  const wire = onWire(request);
  let quirks = quirksOf.get(endpoint) ?? knownQuirks(endpoint);
  for (;;) {
    await awaitSlot(endpoint, signal);
    signal.throwIfAborted();
    const { api, body } = formOf(endpoint, wire.request, quirks);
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
      return { ...completion, calls: completion.calls.map(wire.restore) };
    }
    // Any status may carry a quirk: llama.cpp answers 500 to what its template refuses, and OpenAI 404 to the wrong API.
    const mayBeQuirk = failure.kind !== 'overflow' && failure.kind !== 'filtered' && !completion.text;
    const quirk = mayBeQuirk && quirkIn(failure.complaint, quirks);
    if (!quirk) throw failure;
    quirks = new Set(quirks).add(quirk);
    if (isDeepStrictEqual(formOf(endpoint, wire.request, quirks).body, body)) throw failure;
  }
}

function formOf(endpoint: Endpoint, request: ModelRequest, quirks: ReadonlySet<Quirk>) {
  const api = APIS[endpoint.api ?? (quirks.has('responsesApi') ? 'responses' : 'chat')];
  // Without `tool_choice`, the only way to forbid calls is to offer no tool.
  const isToolless = request.toolChoice === 'none' && quirks.has('noToolChoice');
  return { api, body: api.body(endpoint, isToolless ? { ...request, tools: [] } : request, quirks) };
}

/** A stream that was cut, or a server that keeps no count, is estimated. A request that gave nothing is free. */
function usageOf(endpoint: Endpoint, request: ModelRequest, { text, reasoning, calls, tokens }: Completion): Usage {
  if (!tokens) {
    const output = tokensOf(text + reasoning) + sumOf(calls, (call) => tokensOf(call.name + call.arguments));
    tokens = { input: output > 0 ? requestTokens(request) : 0, output };
  }
  return { modelCalls: 1, inputTokens: tokens.input, outputTokens: tokens.output, costUsd: costOf(endpoint, tokens) };
}
