// How often the rules choose the labelled tool, and refuse what no tool serves.
import { routesFor } from '../../activities/proposers/offline/route.js';
import { loadCatalog } from '../../activities/tools/catalog.js';
import type { Catalog } from '../../protocol/tool.js';
import { parseConfig } from '../../support/load-config.js';
import { catalogOf } from './catalog.js';
import { type Row, readLines, shareOf } from './data.js';

interface Query {
  query: string;
  expected: string | null;
}

function score(data: string, { tools }: Catalog, queries: Query[]): Row[] {
  const isRight = ({ query, expected }: Query) => (routesFor(tools, query)[0]?.tool.name ?? null) === expected;
  const share = (inScope: boolean) => shareOf(queries.filter(({ expected }) => !!expected === inScope).map(isRight));
  return [
    { data, measure: 'rules: routed right', value: share(true) },
    { data, measure: 'rules: out of scope refused', value: share(false) },
  ];
}

export async function buerokratt(dataFolder: string): Promise<Row[]> {
  const catalog = await loadCatalog(
    parseConfig({ tools: [{ endpoints: 'buerokratt/test-endpoints.json' }] }, dataFolder),
  );
  return score('buerokratt', catalog, await readLines(dataFolder, 'buerokratt/queries.jsonl'));
}

export async function clinc(dataFolder: string): Promise<Row[]> {
  const intents = await readLines<{ intent: string; examples: string[] }>(dataFolder, 'clinc/intents.jsonl');
  const queries = await readLines<{ query: string; intent: string | null }>(dataFolder, 'clinc/queries.jsonl');
  const catalog = await catalogOf(
    intents.map(({ intent, examples }) => ({ name: intent, description: examples.join('. ') })),
  );
  return score(
    'clinc',
    catalog,
    queries.map(({ query, intent }) => ({ query, expected: intent })),
  );
}
