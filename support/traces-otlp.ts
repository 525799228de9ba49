// Sends spans to a collector with OpenTelemetry's SDK. The provider is Errand's own, so a host program keeps its.
import { type Attributes, ROOT_CONTEXT, SpanKind, SpanStatusCode, TraceFlags, trace } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BatchSpanProcessor, RandomIdGenerator, TracerProvider } from '@opentelemetry/sdk-trace';
import { log } from './log.js';

/** Something that has just ended, in the terms of OpenTelemetry's GenAI conventions. */
export interface Span {
  /** `invoke_agent` is the root of the others. */
  operation: 'invoke_agent' | 'chat' | 'execute_tool' | 'refuse_tool';
  /** The agent, model or tool. */
  subject: string;
  /** In epoch milliseconds. */
  startedAt: number;
  attributes: Attributes;
  /** The kind of failure, never its message. */
  error?: string;
}

interface Root {
  traceId: string;
  spanId: string;
}

export interface SpanWriter {
  write(root: Root, span: Span): void;
  flush(): Promise<void>;
}

const BATCH_MS = 1000;

export function createSpanWriter(): SpanWriter {
  const random = new RandomIdGenerator();
  // The SDK takes a span's ids only from its generator, which it asks while the span starts.
  let next: Root = { traceId: '', spanId: '' };
  const provider = new TracerProvider({
    idGenerator: { generateTraceId: () => next.traceId, generateSpanId: () => next.spanId },
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'errand' }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor({ exporter: new OTLPTraceExporter(), scheduledDelayMillis: BATCH_MS })],
  });
  const tracer = provider.getTracer('errand');

  return {
    write(root, { operation, subject, startedAt, attributes, error }) {
      const isRoot = operation === 'invoke_agent';
      next = isRoot ? root : { ...root, spanId: random.generateSpanId() };
      const span = tracer.startSpan(
        `${operation} ${subject}`,
        {
          kind: operation === 'chat' ? SpanKind.CLIENT : SpanKind.INTERNAL,
          startTime: new Date(startedAt),
          attributes: { 'gen_ai.operation.name': operation, 'error.type': error, ...attributes },
        },
        isRoot ? ROOT_CONTEXT : trace.setSpanContext(ROOT_CONTEXT, { ...root, traceFlags: TraceFlags.SAMPLED }),
      );
      if (error) span.setStatus({ code: SpanStatusCode.ERROR });
      span.end();
    },
    flush: () => provider.forceFlush().catch(() => log.warn('The collector did not take the last spans.')),
  };
}
