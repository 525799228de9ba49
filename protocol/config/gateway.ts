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

const origin = z
  .url({ protocol: /^https?$/, error: 'must be an address such as https://shop.example', abort: true })
  .refine((address) => !address.includes('*'), 'cannot hold a wildcard: list each site')
  .overwrite((address) => (URL.canParse(address) ? new URL(address).origin : address));

const gatewaySchema = z.strictObject({
  origins: z.array(origin).default([]).describe('Sites whose pages may call /v1 from a browser, as the widget does.'),
  messagesPerMinute: perMinute
    .optional()
    .describe(
      'Messages from one user, or in one conversation that has none, on each gateway. More get 429. Unset, sessions may send 30 and other callers any number.',
    ),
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
