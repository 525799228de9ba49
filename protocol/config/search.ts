import { z } from 'zod';
import { duration } from './duration.js';
import { endpointSchema } from './model.js';

export const searchKeys = {
  knowledge: z
    .string()
    .min(1)
    .optional()
    .describe('A folder of Markdown, text and PDF files, read at start, whose passages are searched and cited.'),
  fallback: z
    .strictObject({
      url: z.url({ protocol: /^https?$/ }).describe('Receives, by POST, each message that nothing else serves.'),
      headers: z.record(z.string(), z.string()).default({}).describe('Sent with each request.'),
      timeout: duration.prefault('10s').describe('After this, the user gets the standard fallback reply.'),
    })
    .optional(),
  embeddings: endpointSchema
    .optional()
    .describe('A `/v1/embeddings` model. It helps to shortlist a large catalog, and is sent the text of messages.'),
};
