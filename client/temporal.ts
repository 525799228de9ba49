// How clients and workers find Temporal. The variables are the ones that Temporal's own tools read.
import { readFileSync } from 'node:fs';
import type { TLSConfig } from '@temporalio/client';
import type { DataConverter } from '@temporalio/common';
import { messageOf, UsageError } from '../support/errors.js';
import { encryptingConverter } from './encryption.js';

export interface TemporalSettings {
  address: string;
  namespace: string;
  taskQueue: string;
  apiKey?: string;
  /** Left out, TLS is on exactly if there is an `apiKey`. */
  tls?: TLSConfig | boolean;
  dataConverter?: DataConverter;
}

export function temporalSettings(env: NodeJS.ProcessEnv = process.env): TemporalSettings {
  return {
    address: env.TEMPORAL_ADDRESS || '127.0.0.1:7233',
    namespace: env.TEMPORAL_NAMESPACE || 'default',
    taskQueue: env.TEMPORAL_TASK_QUEUE || 'errand',
    apiKey: env.TEMPORAL_API_KEY || undefined,
    tls: tlsOf(env),
    dataConverter: env.ERRAND_ENCRYPTION_KEY ? encryptingConverter(env.ERRAND_ENCRYPTION_KEY) : undefined,
  };
}

function tlsOf(env: NodeJS.ProcessEnv): TemporalSettings['tls'] {
  const crt = pemOf(env, 'TEMPORAL_TLS_CLIENT_CERT');
  const key = pemOf(env, 'TEMPORAL_TLS_CLIENT_KEY');
  if (!crt !== !key) {
    throw new UsageError('Mutual TLS needs both TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH.');
  }
  const tls = {
    clientCertPair: crt && key && { crt, key },
    serverRootCACertificate: pemOf(env, 'TEMPORAL_TLS_SERVER_CA_CERT'),
    serverNameOverride: env.TEMPORAL_TLS_SERVER_NAME || undefined,
  };
  if (Object.values(tls).some(Boolean)) return tls;
  if (!env.TEMPORAL_TLS) return undefined;
  if (/^(true|1)$/i.test(env.TEMPORAL_TLS)) return true;
  if (/^(false|0)$/i.test(env.TEMPORAL_TLS)) return false;
  throw new UsageError(`TEMPORAL_TLS must be true or false, not "${env.TEMPORAL_TLS}".`);
}

/** From the variable `<name>_DATA`, or the file that `<name>_PATH` names. */
function pemOf(env: NodeJS.ProcessEnv, name: string): Uint8Array | undefined {
  const [data, path] = [env[`${name}_DATA`], env[`${name}_PATH`]];
  if (data) return Buffer.from(data);
  try {
    return path ? readFileSync(path) : undefined;
  } catch (cause) {
    throw new UsageError(`Cannot read ${name}_PATH: ${messageOf(cause)}`, { cause });
  }
}
