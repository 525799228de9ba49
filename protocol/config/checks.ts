import { z } from 'zod';

export const checksKeys = {
  guardrails: z.unknown().optional(),
};
