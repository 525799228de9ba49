import { z } from 'zod';

export const gatewayKeys = {
  gateway: z.strictObject({}).prefault({}),
};
