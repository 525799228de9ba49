import { z } from 'zod';
import { ANY_KIND } from '../private.js';
import { isPersonalKind, pattern } from './checks.js';

const kindSchema = z.strictObject({
  pattern: pattern.optional().describe('A regular expression that finds such a value, in any case.'),
  to: z
    .array(z.string().regex(/^[^.]+\..+/, 'must be a tool and its parameter, such as saveCard.number'))
    .default([])
    .describe('The parameters that get the value in place of its mark.'),
});

export const privateKeys = {
  private: z
    .record(
      z.string(),
      // YAML reads a key with nothing after it as null.
      z.preprocess((kind: z.input<typeof kindSchema> | null) => kind ?? {}, kindSchema),
    )
    .superRefine((kinds, context) => {
      const refuse = (name: string, message: string) => context.addIssue({ code: 'custom', path: [name], message });
      for (const [name, { pattern }] of Object.entries(kinds)) {
        if (!new RegExp(`^${ANY_KIND}$`).test(name))
          refuse(name, 'must be named by a letter and up to 39 letters, digits or _');
        if (!pattern && !isPersonalKind(name))
          refuse(name, 'needs a pattern: only card, account, email and phone are built in');
      }
    })
    .transform((kinds) => (Object.keys(kinds).length > 0 ? kinds : undefined))
    .optional()
    .describe('Values that reach the parameters that need them, and are a mark such as [card#1] everywhere else.'),
};
