// The team's business rules, and the overrides that go with them.
import { z } from 'zod';

export const policyOverrideKeys = {
  confirmation: z
    .union([z.string(), z.record(z.string(), z.string())])
    .optional()
    .describe('Liquid that words the confirmation from `args` and `facts`; one text, or one for each language.'),
  grounded: z
    .array(z.string().min(1))
    .optional()
    .describe('Parameters that, like identifiers, take only a value that someone has given.'),
  ask: z
    .record(z.string(), z.record(z.string(), z.unknown()))
    .optional()
    .describe('More required parameters, as JSON Schemas. They are collected and confirmed, and never sent.'),
};
