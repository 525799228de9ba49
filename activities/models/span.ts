// One model request as a span.

import type { Endpoint } from '../../protocol/config/model.js';
import type { Usage } from '../../protocol/reply.js';
import type { Span } from '../../support/traces-otlp.js';
import { urlOf } from './client.js';
import type { Completion } from './exchange.js';

/** The conventions' names for providers, by their hosts. Any other server is known only to speak OpenAI's protocol. */
const PROVIDERS = Object.entries({
  'azure.ai.openai': '.azure.com',
  anthropic: 'api.anthropic.com',
  deepseek: 'api.deepseek.com',
  'gcp.gemini': 'generativelanguage.googleapis.com',
  'gcp.vertex_ai': 'aiplatform.googleapis.com',
  groq: 'api.groq.com',
  mistral_ai: 'api.mistral.ai',
  x_ai: 'api.x.ai',
});

interface Sent extends Pick<Span, 'startedAt' | 'error'>, Pick<Completion, 'finish'> {
  usage: Usage;
}

export function chatSpan(endpoint: Endpoint, { usage, finish, ...rest }: Sent): Span {
  const { hostname } = new URL(urlOf(endpoint));
  const [provider = 'openai'] = PROVIDERS.find(([, host]) => hostname.endsWith(host)) ?? [];
  const attributes = {
    'gen_ai.provider.name': provider,
    'gen_ai.request.model': endpoint.name,
    'gen_ai.response.finish_reasons': finish && [finish],
    'gen_ai.usage.input_tokens': usage.inputTokens,
    'gen_ai.usage.output_tokens': usage.outputTokens,
    'server.address': hostname,
  };
  return { operation: 'chat', subject: endpoint.name, attributes, ...rest };
}
