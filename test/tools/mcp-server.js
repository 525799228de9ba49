// An MCP server on the official SDK. Run as a program, it serves stdio.
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

const text = (text) => ({ content: [{ type: 'text', text }] });

const tools = {
  'notes.find': ({ query }) => text(`{"query":"${query}","id":9007199254740993}`),
  refuse: () => ({ ...text(`Not with ${process.env.NOTES_TOKEN}`), isError: true }),
  picture: () => ({ content: [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }] }),
  huge: () => text('x'.repeat(21 << 20)),
  hang: () => new Promise(() => {}),
  crash: () => process.exit(1),
};

export function notesServer() {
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

if (process.argv[1] === import.meta.filename) await notesServer().connect(new StdioServerTransport());
