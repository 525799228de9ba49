// How clients and workers find Temporal. The variables and profiles are the ones that Temporal's own tools read.
import { existsSync } from 'node:fs';
import type { TLSConfig } from '@temporalio/client';
import type { DataConverter } from '@temporalio/common';
import { messageOf, UsageError } from '../support/errors.js';
import { usesProfile } from '../support/temporal-env.js';
import { encryptingConverter } from './encryption.js';
import { loadClientConfigProfile, toClientOptions } from './envconfig.js';

export interface TemporalSettings {
  address: string;
  namespace: string;
  taskQueue: string;
  apiKey?: string;
  /** Left out, TLS is on exactly if there is an `apiKey`. */
  tls?: TLSConfig | boolean;
  /** gRPC headers for every request. */
  metadata?: Record<string, string>;
  dataConverter?: DataConverter;
}

export function temporalSettings(env: NodeJS.ProcessEnv = process.env): TemporalSettings {
  const { address, namespace, apiKey, tls, grpcMeta } = profileOf(env);
  if (!tls?.clientCert !== !tls?.clientKey) {
    throw new UsageError('Mutual TLS needs both TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH.');
  }
  return {
    address: address ?? '127.0.0.1:7233',
    namespace: namespace ?? 'default',
    taskQueue: env.TEMPORAL_TASK_QUEUE || 'errand',
    apiKey,
    tls: explained('a TLS certificate or key', () => toClientOptions({ tls }).connectionOptions.tls ?? undefined),
    metadata: grpcMeta,
    dataConverter: env.ERRAND_ENCRYPTION_KEY ? encryptingConverter(env.ERRAND_ENCRYPTION_KEY) : undefined,
  };
}

function profileOf(env: NodeJS.ProcessEnv) {
  // A compose file or a chart leaves a variable empty to mean unset.
  const given = Object.fromEntries(Object.entries(env).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  // The library takes any other word for false, and a missing file for an empty one.
  if (given.TEMPORAL_TLS) given.TEMPORAL_TLS = given.TEMPORAL_TLS.toLowerCase();
  if (!/^(true|false|1|0)$/.test(given.TEMPORAL_TLS ?? 'true')) {
    throw new UsageError(`TEMPORAL_TLS must be true or false, not "${env.TEMPORAL_TLS}".`);
  }
  if (given.TEMPORAL_CONFIG_FILE && !existsSync(given.TEMPORAL_CONFIG_FILE)) {
    throw new UsageError(`TEMPORAL_CONFIG_FILE names ${given.TEMPORAL_CONFIG_FILE}, which does not exist.`);
  }
  // Whoever gives a certificate wants TLS.
  if (Object.keys(given).some((name) => /^TEMPORAL_TLS_(CLIENT|SERVER)_/.test(name))) given.TEMPORAL_TLS = 'true';
  return explained("Temporal's settings", () =>
    loadClientConfigProfile({ overrideEnvVars: given, disableFile: !usesProfile(env) }),
  );
}

function explained<Value>(what: string, read: () => Value): Value {
  try {
    return read();
  } catch (cause) {
    // After its first line, an error in TOML quotes the file, which may hold an API key.
    throw new UsageError(`Cannot read ${what}: ${messageOf(cause).split('\n', 1)}`, { cause });
  }
}
