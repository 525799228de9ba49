// Lists an MCP server's tools. The client's own listing ends at 64 pages, and fails whole over one flawed tool.
import { type Client, ProtocolError } from '@modelcontextprotocol/client';
import { z } from 'zod';

const MAX_PAGES = 10_000;

const text = z.string().optional().catch(undefined);
const toolSchema = z.object({
  name: z.string().min(1),
  title: text,
  description: text,
  inputSchema: z.record(z.string(), z.unknown()).catch({ properties: {} }),
  annotations: z.object({ readOnlyHint: z.boolean() }).optional().catch(undefined),
});
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: text });

export type McpTool = z.output<typeof toolSchema>;

export async function listTools(client: Client): Promise<McpTool[]> {
  const tools = new Map<string, McpTool>();
  const asked = new Set<string | undefined>();
  let cursor: string | undefined;
  while (asked.size < MAX_PAGES) {
    asked.add(cursor);
    const page = await readPage(client, cursor);
    for (const tool of page.tools.flatMap((each) => toolSchema.safeParse(each).data ?? [])) tools.set(tool.name, tool);
    // The last page has no cursor, as the first request had none.
    if (asked.has(page.nextCursor)) return [...tools.values()];
    cursor = page.nextCursor;
  }
  throw new Error(`The list has over ${MAX_PAGES} pages.`);
}

/**
 * An empty cursor is a cursor like any other. But some servers end their list with one, and when they are sent it they
 * refuse it, or begin again.
 */
async function readPage(client: Client, cursor?: string): Promise<z.output<typeof pageSchema>> {
  try {
    return await client.request({ method: 'tools/list', params: { cursor } }, pageSchema);
  } catch (error) {
    if (cursor === '' && error instanceof ProtocolError) return { tools: [] };
    throw error;
  }
}
