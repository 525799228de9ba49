// `npm start`: the workshop's API, and `errand dev` in front of it. Further arguments go to `errand dev`.
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { serve } from '@hono/node-server';
import { freePort } from '../../dist/cli/ports.js';
import { api } from './api.js';

const port = await freePort(8081);
await once(serve({ fetch: api.fetch, hostname: '127.0.0.1', port, overrideGlobalObjects: false }), 'listening');
process.env.WORKSHOP_URL = `http://127.0.0.1:${port}`;
console.log(`The example is a bicycle workshop. Its own API listens on port ${port}.`);

const config = fileURLToPath(new URL('errand.js', import.meta.url));
process.argv.splice(2, 0, 'dev', '--config', config, '--suggest', 'Is repair R-1042 ready?');
await import('../../dist/cli/main.js');
