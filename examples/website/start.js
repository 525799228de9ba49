// The workshop's API, its website, and `errand dev` behind a key. Further arguments go to `errand dev`.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { serve } from '@hono/node-server';
import { freePort } from '../../dist/cli/ports.js';
import { api } from '../workshop/api.js';
import { createSite } from './site.js';

async function listen({ fetch }, from) {
  const server = serve({ fetch, hostname: '127.0.0.1', port: await freePort(from), overrideGlobalObjects: false });
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

const apiKey = process.env.ERRAND_API_KEY ?? randomBytes(32).toString('base64');
const port = await freePort(8090);
process.env.ERRAND_API_KEY = apiKey;
process.env.WORKSHOP_URL = await listen(api, 8100);
process.env.SITE_URL = await listen(createSite({ gateway: `http://127.0.0.1:${port}`, apiKey }), 8082);
console.log(`Once Errand is ready, open the website at ${process.env.SITE_URL}`);

const config = fileURLToPath(new URL('errand.js', import.meta.url));
process.argv.splice(2, 0, 'dev', '--config', config, '--port', String(port));
await import('../../dist/cli/main.js');
