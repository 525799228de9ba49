import { z } from 'zod';

export const deliveryKeys = {
  channels: z.record(z.string(), z.strictObject({ url: z.string(), secret: z.string() })).default({}),
};
