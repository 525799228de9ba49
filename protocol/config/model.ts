import { z } from 'zod';
import { modelOptionsSchema } from '../signals.js';
import { duration } from './duration.js';

const count = z.number().int().positive();
const usd = z.number().nonnegative();
const rounds = z.number().int().min(0).max(5);
const timeout = duration.refine((ms) => ms > 0 && ms <= 3_600_000, 'must be above 0 and at most 1h');

/** The model that the examples and `errand init` name. */
export const SUGGESTED_MODEL = 'gpt-5.6-terra';

/** One model on one OpenAI-compatible server. */
export const endpointSchema = z.strictObject({
  name: z.string().min(1).describe('The model, as its server names it. On Azure, the deployment.'),
  baseUrl: z
    .url({ protocol: /^https?$/, error: 'must be a URL such as http://127.0.0.1:8080/v1' })
    .optional()
    .describe('Defaults to OPENAI_BASE_URL, else to OpenAI.'),
  apiKey: z.string().optional().describe('Defaults to OPENAI_API_KEY, but only on the default server.'),
  headers: z.record(z.string(), z.string()).optional().describe('Sent with every request.'),
  body: z.record(z.string(), z.unknown()).optional().describe("The provider's own fields, added to every request."),
  api: z
    .enum(['chat', 'responses'])
    .optional()
    .describe('Defaults to Chat Completions, except for GPT-5.4 and later at OpenAI and Azure.'),
  contextWindow: count.min(1024).default(128_000).describe('Tokens. A longer prompt is shortened to fit.'),
  maxOutputTokens: count.optional().describe('Tokens in one response, reasoning included.'),
  price: z
    .strictObject({ input: usd, output: usd, cachedInput: usd.optional(), cacheWrite: usd.optional() })
    .optional()
    .describe('USD per million tokens. Well-known models need none.'),
  requestsPerMinute: z.number().positive().optional().describe('For each worker. Further requests wait their turn.'),
  startTimeout: timeout.prefault('2m').describe('Silence before the first output, after which the attempt fails.'),
  idleTimeout: timeout.prefault('30s').describe('Silence once output has begun, after which the attempt fails.'),
  responseTimeout: timeout.prefault('5m').describe('For one whole response, after which the next model is asked.'),
  images: z.boolean().default(true).describe('Whether the model can be shown images.'),
  pdf: z.boolean().optional().describe('Whether the server reads PDF files itself. Defaults to true at OpenAI.'),
  structuredOutput: z
    .boolean()
    .optional()
    .describe('Whether the server takes a JSON Schema for the answer. Defaults to true at OpenAI.'),
  ...modelOptionsSchema.omit({ toolChoice: true }).shape,
});

export type Endpoint = z.output<typeof endpointSchema>;

const modelSchema = endpointSchema.extend({
  fallbacks: z.array(endpointSchema).default([]).describe('Tried in order when the model fails.'),
  summariser: endpointSchema.optional().describe('A cheaper model that summarises old turns.'),
  continuations: rounds.default(2).describe('Further requests for a response that was cut off by length.'),
  repairs: rounds.default(2).describe('Further requests for an answer that does not fit its `outputSchema`.'),
  reflections: rounds.default(0).describe('Further requests in which the model checks its own answer.'),
});

export type ModelConfig = z.output<typeof modelSchema>;

/** A model given only by name is on the main model's server: nobody's text goes to OpenAI by omission. */
export function besideMain(other: Endpoint, main: Endpoint | undefined): Endpoint {
  if (!main || other.apiKey || (other.baseUrl && other.baseUrl !== main.baseUrl)) return other;
  return { headers: main.headers, ...other, baseUrl: main.baseUrl, apiKey: main.apiKey };
}

const shareServer = (model: ModelConfig): ModelConfig => ({
  ...model,
  fallbacks: model.fallbacks.map((fallback) => besideMain(fallback, model)),
  summariser: model.summariser && besideMain(model.summariser, model),
});

export const modelKeys = {
  model: modelSchema.transform(shareServer).optional().describe('Leave it out for rules alone.'),
};
