// The team's business rules, and the overrides that go with them.
import { z } from 'zod';
import type { PolicyFunction } from '../policy.js';
import { duration } from './duration.js';

/** Amounts are added up in millionths, and a sum of those must fit in 64 bits. */
const MAX_LIMIT = 1e12;

/** YAML reads a bare `true` or `1` as no text, though each is JSONata too. */
const expression = z.union(
  [
    z.string().trim().min(1, 'must not be empty'),
    z.union([z.boolean(), z.number()]).transform(String),
    z.custom<PolicyFunction>((value) => typeof value === 'function'),
  ],
  'must be JSONata, in quotes if it starts with [ or { or holds ": ", or a function in errand.ts',
);

const name = z
  .string()
  .regex(/^[^.]+$/, 'a name here must have no dot')
  .refine((key) => !(key in Object.prototype), 'this name is reserved');

const otherwise = z
  .string()
  .trim()
  .min(1)
  .optional()
  .describe('Why the call is refused. The model or the user is told.');

const limit = z.strictObject({
  max: z.number().min(0).max(MAX_LIMIT).describe('The most calls, or the greatest total of `sum`.'),
  sum: expression.optional().describe('What a call adds to the total. Without it, each call adds 1.'),
  per: expression.describe('`conversation`, `user`, or an expression whose every value has a total of its own.'),
  every: duration
    .refine((ms) => ms > 0, 'must be more than 0')
    .optional()
    .describe('How far back calls count. For ever if absent.'),
  name: z.string().min(1).optional().describe('Keeps the totals when `tools`, `sum`, `per` or `every` is edited.'),
  else: otherwise,
});

const entry = z.strictObject({
  tools: z.array(z.string().min(1)).min(1).describe('The tools that this applies to. `*` stands for any text.'),
  facts: z
    .record(name, expression)
    .default({})
    .describe('Values for later expressions, such as the result of a $read.'),
  require: z
    .array(z.strictObject({ that: expression.describe('Must be exactly true.'), else: otherwise }))
    .default([])
    .describe('Conditions that a call must meet.'),
  approver: expression.optional().describe('Unless this is exactly false, staff decide after the user has confirmed.'),
  limit: limit.optional().describe('Bounds how many calls are sent, or the total of a value.'),
});

export const policyKeys = {
  policy: z
    .array(entry)
    .default([])
    .describe('Business rules. Every entry whose tools match a call applies, in order.'),
};

export type PolicyExpression = z.output<typeof expression>;
export type PolicyEntry = z.output<typeof entry>;

export const policyOverrideKeys = {
  sets: z
    .record(name, expression)
    .optional()
    .describe('Keys of the context that a success sets, from `result`. They cannot change afterwards.'),
  confirmation: z
    .union([z.string(), z.record(z.string(), z.string())])
    .optional()
    .describe('Liquid that words the confirmation from `args` and `facts`; one text, or one for each language.'),
  choices: z
    .record(z.string().min(1), expression)
    .optional()
    .describe('By parameter, an expression for its valid values once the others are known. They become buttons.'),
  grounded: z
    .array(z.string().min(1))
    .optional()
    .describe('Parameters that, like identifiers, take only a value that someone has given.'),
  ask: z
    .record(z.string(), z.record(z.string(), z.unknown()))
    .optional()
    .describe('More required parameters, as JSON Schemas. They are collected and confirmed, and never sent.'),
};
