// An MCP server on the official SDK. Run as a program, it serves stdio.
import { inputRequired, Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';

const text = (text) => ({ content: [{ type: 'text', text }] });

const notes = {
  'notes.find': ({ query }) => text(`{"query":"${query}","id":9007199254740993}`),
  refuse: () => ({ ...text(`Not with ${process.env.NOTES_TOKEN}`), isError: true }),
  picture: () => ({ content: [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }] }),
  huge: () => text('x'.repeat(21 << 20)),
  hang: () => new Promise(() => {}),
  crash: () => process.exit(1),
};

/** Served in place of the notes if the program is given a protocol: `legacy` or `current`. */
export const extras = {
  pid: () => text(String(process.pid)),
  block: ({ query }) => text(Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(query))),
  ask() {
    const sure = inputRequired.elicit({ message: 'Sure?', requestedSchema: { type: 'object', properties: {} } });
    return inputRequired({ inputRequests: { sure } });
  },
  hang: notes.hang,
  wide: () => ({ content: [], structuredContent: { rows: Array(500_001).fill(1) } }),
};

export const notesServer = () => serverOf(notes);

export function serverOf(tools) {
  const server = new Server({ name: 'notes', version: '1' }, { capabilities: { tools: {} } });
  const names = Object.keys(tools);
  server.setRequestHandler('tools/list', ({ params }) => {
    const page = Number(params?.cursor ?? 0);
    const inputSchema = { type: 'object', properties: { query: { type: 'string' } } };
    const tool = { name: names[page], inputSchema, annotations: { readOnlyHint: page === 0 } };
    return { tools: [tool], nextCursor: page + 1 < names.length ? String(page + 1) : undefined };
  });
  server.setRequestHandler('tools/call', ({ params }) => tools[params.name](params.arguments));
  return server;
}

if (process.argv[1] === import.meta.filename) {
  const protocol = process.argv[2];
  if (protocol === 'current') serveStdio(() => serverOf(extras), { legacy: 'reject' });
  else await serverOf(protocol ? extras : notes).connect(new StdioServerTransport());
}
