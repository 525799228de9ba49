/**
 * Temporal's own tools read their `default` profile unasked. Errand does not: one made for the `temporal` command could
 * send a trial to production.
 */
export const usesProfile = (env: NodeJS.ProcessEnv) => Boolean(env.TEMPORAL_PROFILE || env.TEMPORAL_CONFIG_FILE);

/** Whether the environment says which Temporal to use. If it does not, `errand dev` starts one, and commands look for that. */
export const namesTemporal = (env = process.env) => Boolean(env.TEMPORAL_ADDRESS) || usesProfile(env);
