// The example workshop in this process, with its own API and no model.

import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { serve } from '@hono/node-server';
import { built, ROOT } from './prepare.js';
import { stage } from './stage.js';

const example = (file: string) => join(ROOT, 'examples/workshop', file);

export async function stageWorkshop() {
  // The example imports the built package.
  await built();
  const [{ api }, { default: written }] = await Promise.all([import(example('api.js')), import(example('errand.js'))]);
  const server = serve({ fetch: api.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const errand = await stage({
    config: { ...written, model: null, tools: [{ openapi: example('openapi.yaml'), baseUrl }] },
  });
  errand.owned({ stop: () => server.close() });
  return errand;
}
