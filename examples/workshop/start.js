// `npm start`: the workshop's API, and `errand dev` in front of it. Further arguments go to `errand dev`.
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { serve } from '@hono/node-server';
import { makeDataDir } from '../../dist/cli/data-dir.js';
import { freePort } from '../../dist/cli/ports.js';
import { api, keepTicketsIn } from './api.js';

const { data } = parseArgs({ options: { data: { type: 'string', default: '.errand' } }, strict: false }).values;
await makeDataDir(data);
keepTicketsIn(join(data, 'workshop-tickets.json'));

// At another address the API's tools count as changed, and Errand would ask again for each confirmation that waits.
const portFile = join(data, 'workshop-port');
const lastPort = existsSync(portFile) ? Number(readFileSync(portFile, 'utf8')) : undefined;
const port = await freePort(lastPort || 8081);
if (!lastPort) writeFileSync(portFile, String(port));

await once(serve({ fetch: api.fetch, hostname: '127.0.0.1', port, overrideGlobalObjects: false }), 'listening');
process.env.WORKSHOP_URL = `http://127.0.0.1:${port}`;
console.log(`The example is a bicycle workshop. Its own API listens on port ${port}.`);

const config = fileURLToPath(new URL('errand.js', import.meta.url));
process.argv.splice(2, 0, 'dev', '--config', config, '--suggest', 'Is repair R-1042 ready?');
await import('../../dist/cli/main.js');
