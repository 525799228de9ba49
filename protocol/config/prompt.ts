import { z } from 'zod';

export const promptKeys = {
  instructions: z.string().optional(),
};
