import { z } from 'zod';

export const dialogueKeys = {
  language: z.string().optional(),
  timeZone: z.string().default('UTC'),
  scope: z.enum(['open', 'tools']).default('open'),
};
