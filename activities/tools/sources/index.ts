import type { SourceConfig } from '../../../protocol/config/tools.js';
import { createSlots, type TakeSlot } from '../../../support/slots.js';
import { parametersFrom } from '../../language/schema/parameters.js';
import { type CredentialSource, credentialsOf } from '../credentials/credentials.js';
import type { Source } from '../operation.js';
import { select } from './select.js';

export interface OpenSource extends Source {
  config: SourceConfig;
  credentials: CredentialSource;
  takeSlot: TakeSlot;
}

export async function openSource(config: SourceConfig, dir: string): Promise<OpenSource> {
  const credentials = credentialsOf('headers' in config || 'auth' in config ? config : {});
  const source = await load(config, dir, credentials);
  try {
    const operations = select(source.operations, config);
    return { ...source, operations, config, credentials, takeSlot: createSlots(config.concurrency) };
  } catch (error) {
    await source.close?.();
    throw error;
  }
}

/** Each kind of source is imported only if it is used. */
async function load(config: SourceConfig, dir: string, credentials: CredentialSource): Promise<Source> {
  if ('openapi' in config) return (await import('./openapi.js')).loadOpenApi(config, dir, credentials);
  if ('endpoints' in config) return (await import('./endpoints.js')).loadEndpoints(config, dir, credentials);
  if ('mcp' in config) return (await import('./mcp.js')).loadMcp(config, dir, credentials);
  if ('module' in config) return (await import('./code.js')).loadModule(config, dir);
  if ('code' in config) return { operations: [(await import('./code.js')).codeOperation(config.code)] };
  if ('workflow' in config) {
    const { parameters, type, taskQueue, ...rest } = config.workflow;
    const target = `workflow ${type} on ${taskQueue}`;
    return {
      operations: [{ ...rest, target, workflow: { type, taskQueue }, parameters: () => parametersFrom(parameters) }],
    };
  }
  const { parameters, ...rest } = config.client;
  return { operations: [{ ...rest, target: 'client', parameters: () => parametersFrom(parameters) }] };
}
