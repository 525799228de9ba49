// An MCP server as one in another language may be: exact with numbers, which the JavaScript SDK cannot be, and lax
// about its list. Run as a program, it serves stdio.
import { createInterface } from 'node:readline';
import { parse, stringify } from 'lossless-json';

const properties = {
  ids: { type: 'array', items: { type: 'integer' } },
  text: { type: 'string' },
  ts: { type: 'number' },
  file: { type: 'string', format: 'binary' },
};

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'bare', version: '1' },
  }),
  'tools/list': ({ cursor = '0' }) => ({
    tools: [{ name: `echo${cursor}`, description: null, inputSchema: { properties } }, { title: 'Has no name' }],
    nextCursor: cursor === '99' ? null : String(Number(cursor) + 1),
  }),
  'tools/call': (params) => ({ content: [{ type: 'text', text: '[1] found' }], structuredContent: params.arguments }),
};

export function answerTo(json) {
  const { id, method, params = {} } = parse(json);
  if (id === undefined) return undefined;
  const outcome = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } };
  return stringify({ jsonrpc: '2.0', id, ...outcome });
}

if (process.argv[1] === import.meta.filename) {
  for await (const line of createInterface(process.stdin)) process.stdout.write(`${answerTo(line) ?? ''}\n`);
}
