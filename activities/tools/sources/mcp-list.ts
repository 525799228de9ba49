// Lists an MCP server's tools. The client's own listing ends at 64 pages, and fails whole over one flawed tool.
import type { Client } from '@modelcontextprotocol/client';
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
  let cursor: string | undefined;
  for (let count = 0; count < MAX_PAGES; count++) {
    const page = await client.request({ method: 'tools/list', params: { cursor } }, pageSchema);
    for (const tool of page.tools.flatMap((each) => toolSchema.safeParse(each).data ?? [])) tools.set(tool.name, tool);
    if (!page.nextCursor || page.nextCursor === cursor) return [...tools.values()];
    cursor = page.nextCursor;
  }
  throw new Error(`The list has over ${MAX_PAGES} pages.`);
}
