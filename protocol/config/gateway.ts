import { z } from 'zod';
import { duration } from './duration.js';

const perMinute = z.number().int().positive();

const orchestrateSchema = z.strictObject({
  open: z
    .boolean()
    .default(false)
    .describe('Lets the two /orchestrate routes be called with no key, by anyone who can reach the gateway.'),
  streamsPerMinute: perMinute.default(20).describe('Requests to /orchestrate/stream from one author. More get 429.'),
  tokensPerMinute: perMinute
    .default(40_000)
    .describe('Text that one author sends to /orchestrate/stream, at four characters a token. More gets 429.'),
});

const gatewaySchema = z.strictObject({
  messagesPerMinute: perMinute
    .optional()
    .describe('Messages from one user, or in one conversation that has none, on each gateway. More get 429.'),
  slowReaderTimeout: duration
    .prefault('10s')
    .describe('How long the reader of a stream may take no data before it is dropped. It can resume.'),
  codecOrigins: z
    .array(z.url({ protocol: /^https?$/ }))
    .default([])
    .describe('Addresses of Temporal UIs that may call /codec from a browser.'),
  orchestrate: orchestrateSchema.prefault({}),
});

export const gatewayKeys = { gateway: gatewaySchema.prefault({}) };
