import { z } from 'zod';

export const toolsKeys = {
  tools: z.array(z.unknown()).default([]),
  overrides: z.record(z.string(), z.unknown()).default({}),
};
