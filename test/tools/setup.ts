import { onTestFinished } from 'vitest';
import { loadCatalog } from '../../activities/tools/catalog.js';
import { parseConfig } from '../../support/load-config.js';
import { makeFolder } from '../support/folder.js';
import { respond, serve } from '../support/http.js';

export const callContext = (more = {}) => ({
  callId: 'call-1',
  conversationId: 'c1',
  context: {},
  signal: new AbortController().signal,
  ...more,
});

/** A catalog that lasts for one test. */
export async function catalogOf(config, files = {}, builtins = []) {
  const folder = makeFolder(files);
  onTestFinished(folder.remove);
  const catalog = await loadCatalog(parseConfig(config, folder.dir), () => builtins ?? []);
  onTestFinished(catalog.close);
  return {
    ...catalog,
    names: catalog.tools.map(({ name }) => name),
    run: (name, args = {}, context = {}, claim?) => catalog.find(name).run(args, callContext(context), claim),
  };
}

/** An HTTP server that lasts for one test and records its requests. */
export async function apiOf(answer = (response, _request, _count): unknown => respond(response, 200, { fine: true })) {
  const requests = [];
  const server = await serve(({ method, url, headers, socket }, response, body) => {
    const request = { method, url, headers, body, port: socket.remotePort };
    return answer(response, request, requests.push(request));
  });
  onTestFinished(server.stop);
  return { ...server, requests };
}

export const documentOf = (paths, rest = {}) => ({ openapi: '3.1.0', paths, ...rest });
export const jsonBody = (schema, rest = {}) => ({ content: { 'application/json': { schema } }, ...rest });

const READ_AND_WRITE = documentOf({ '/things': { get: { operationId: 'read' }, post: { operationId: 'write' } } });

/** A document's tools, pointed at a recording server. By default they are `read` and `write`, with no parameters. */
export async function served({ document = READ_AND_WRITE, answer = undefined, source = {}, ...config } = {}) {
  const api = await apiOf(answer);
  const tools = [{ openapi: 'api.json', baseUrl: api.url, ...source }];
  return { ...(await catalogOf({ tools, ...config }, { 'api.json': document })), api, requests: api.requests };
}

/** A tool with these parameters, as JSON Schema. */
export async function toolWith(parameters) {
  return (await catalogOf({ tools: [{ client: { name: 'tool', description: '', parameters } }] })).tools[0];
}
