import { z } from 'zod';

export const modelKeys = {
  model: z.strictObject({ name: z.string() }).optional(),
};
