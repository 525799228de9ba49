import type { SourceConfig } from '../../../protocol/config/tools.js';
import { lazy } from '../../../support/lazy.js';
import { createShare, type Share } from '../../../support/share.js';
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

export async function openSource(config: SourceConfig, dir: string, share = createShare()): Promise<OpenSource> {
  const { include, exclude, prefix, concurrency, breaker, ...definition } = config;
  // A catalog can have thousands of tools that are written in place, and those have nothing to load.
  const once: Share = 'code' in config || 'client' in config || 'workflow' in config ? (_, make) => make() : share;
  const source = await once(['source', definition], async () => {
    const credentials = credentialsOf('headers' in config || 'auth' in config ? config : {});
    const { operations, close } = await load(config, { dir, credentials, share });
    return { operations, credentials, close: close && lazy(close) };
  });
  try {
    const takeSlot = once(['slots', config], () => createSlots(concurrency));
    return { ...source, operations: select(source.operations, config), config, takeSlot };
  } catch (error) {
    await source.close?.();
    throw error;
  }
}

interface Loading {
  dir: string;
  credentials: CredentialSource;
  share: Share;
}

/** Each kind of source is imported only if it is used. */
async function load(config: SourceConfig, { dir, credentials, share }: Loading): Promise<Source> {
  if ('openapi' in config) return (await import('./openapi.js')).loadOpenApi(config, { dir, credentials, share });
  if ('endpoints' in config) return (await import('./endpoints.js')).loadEndpoints(config, dir, credentials);
  if ('mcp' in config) return (await import('./mcp/index.js')).loadMcp(config, dir, credentials);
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
