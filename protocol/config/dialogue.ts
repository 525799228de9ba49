import { z } from 'zod';
import { timeZoneSchema } from '../signals.js';

const language = z.string().regex(/^[a-z]{2,3}(-[A-Z]{2})?$/, 'must be a language code, such as en, et or pt-BR');
const words = z.array(z.string().trim().min(1)).optional();
const texts = z.record(z.string(), z.string().trim().min(1)).optional();

const wordingSchema = z.strictObject({
  phrases: texts.describe("Errand's own sentences by name. One that is left out stays as built in, or else English."),
  labels: texts.describe('What to call a parameter or a tool in questions, buttons and confirmations, by its name.'),
  values: z
    .record(z.string(), z.array(z.string().trim().min(1)).min(1))
    .optional()
    .describe('What users call a choice, by its value. The first is shown in its place.'),
  reasons: texts.describe("A policy's `else` in this language, by its text as written."),
  yes: words.describe('More ways to say yes. Each can approve a write. The first is the button.'),
  no: words.describe('More ways to say no. The first is the button.'),
  drop: words.describe('More ways to call the open tasks off.'),
  skip: words.describe('More ways to go on without a value that was refused.'),
  refresh: words.describe('More ways to ask for a fresh result. The first is the button.'),
  greeting: words.describe('More ways to say hello, for running without a model.'),
  thanks: words.describe('More ways to say thanks, for running without a model.'),
  goodbye: words.describe('More ways to say goodbye, for running without a model.'),
  help: words.describe('More ways to ask what the assistant can do, for running without a model.'),
});

export const dialogueKeys = {
  language: language.optional().describe('Forces the language of every reply. Left out, it is detected.'),
  timeZone: timeZoneSchema.default('UTC').describe('Where dates and times are read when a message names no zone.'),
  wording: z.record(language, wordingSchema).optional().describe('Adds a language, or rewords a built-in one.'),
  scope: z.enum(['open', 'tools']).default('open'),
};
