import { hash, timingSafeEqual } from 'node:crypto';

export interface Keys {
  api?: string;
  operator?: string;
}

export const keysOf = (env: NodeJS.ProcessEnv): Keys => ({
  api: env.ERRAND_API_KEY?.trim() || undefined,
  operator: env.ERRAND_OPERATOR_KEY?.trim() || undefined,
});

/** Compares digests, so that the time taken shows neither a key's characters nor its length. */
export const isKey = (given: string | undefined, key: string | undefined) =>
  given !== undefined &&
  key !== undefined &&
  timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', key, 'buffer'));
