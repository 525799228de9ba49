// A data set's functions as an OpenAPI document, so that they reach Errand as a team's own API would.
import { loadCatalog } from '../../activities/tools/catalog.js';
import type { Catalog, Schema } from '../../protocol/tool.js';
import { parseConfig } from '../../support/load-config.js';
import { makeFolder } from '../../test/support/folder.js';

export interface Operation {
  name: string;
  description: string;
  parameters?: Schema;
  write?: boolean;
  examples?: string[];
}

export function documentOf(operations: Operation[]) {
  const paths = operations.map(({ name, description, parameters }) => {
    const hasBody = Object.keys(parameters?.properties ?? {}).length > 0;
    const requestBody = hasBody
      ? { required: true, content: { 'application/json': { schema: parameters } } }
      : undefined;
    return [`/${name}`, { post: { operationId: name, description, requestBody, responses: {} } }];
  });
  return { openapi: '3.1.0', info: { title: 'Quality run', version: '1' }, paths: Object.fromEntries(paths) };
}

/** The keys of a configuration whose tools are `operations`, described in `api.json`. */
export const toolsOf = (operations: Operation[], baseUrl: string) => ({
  tools: [{ openapi: './api.json', baseUrl }],
  overrides: Object.fromEntries(
    operations.filter(({ write }) => !write).map(({ name, examples }) => [name, { readOnly: true, examples }]),
  ),
});

/** A catalog to search, never to call. */
export async function catalogOf(operations: Operation[]): Promise<Catalog> {
  const { dir, remove } = makeFolder({ 'api.json': documentOf(operations) });
  return loadCatalog(parseConfig(toolsOf(operations, 'http://unused.invalid'), dir)).finally(remove);
}
