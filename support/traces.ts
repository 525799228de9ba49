// A turn is one trace, though its steps may run on different workers. Nothing is passed between them: the ids of the
// trace and of its root span follow from the conversation's id and the message's.

import { UsageError } from './errors.js';
import { hashOf } from './hash.js';
import { lazy } from './lazy.js';
import { installCommand } from './optional.js';
import type { Span, SpanWriter } from './traces-otlp.js';

export interface TurnIds {
  conversationId: string;
  messageId: string;
}

const PACKAGES = ['@opentelemetry/exporter-trace-otlp-http', '@opentelemetry/resources', '@opentelemetry/sdk-trace'];

let writer: SpanWriter | undefined;
const loadWriter = lazy(async () => {
  const { createSpanWriter } = await import('./traces-otlp.js').catch((cause: unknown) => {
    const problem = "An OTEL_EXPORTER_OTLP_ variable asks for traces, but OpenTelemetry's SDK cannot be loaded";
    throw new UsageError(`${problem}. Unset it, or run: ${installCommand(...PACKAGES)}`, { cause });
  });
  return createSpanWriter();
});

/** Exports spans from now on, if the environment names a collector. Gives the function that sends what is left. */
export async function startTracing(): Promise<() => Promise<void>> {
  const { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT } = process.env;
  if (OTEL_EXPORTER_OTLP_ENDPOINT || OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) writer = await loadWriter();
  return async () => writer?.flush();
}

/** `describe` is called only if spans are exported. */
export function recordSpan({ conversationId, messageId }: TurnIds, describe: () => Span): void {
  if (!writer) return;
  const traceId = hashOf([conversationId, messageId]);
  const span = describe();
  const attributes = { 'gen_ai.conversation.id': conversationId, 'errand.message.id': messageId, ...span.attributes };
  writer.write({ traceId, spanId: traceId.slice(16) }, { ...span, attributes });
}
